#include "driver/os/windows_command_line.hpp"

namespace nvccw::os {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

// A program's name cannot hold a quote, so its backslashes escape nothing.
std::string take_program_name(std::string_view& line) {
  std::string name;
  for (bool quoted = false; !line.empty() && (quoted || !is_blank(line.front()));
       line.remove_prefix(1)) {
    if (line.front() == '"') {
      quoted = !quoted;
    } else {
      name += line.front();
    }
  }
  return name;
}

std::string take_argument(std::string_view& line) {
  std::string word;
  bool quoted = false;
  while (!line.empty() && (quoted || !is_blank(line.front()))) {
    const size_t backslashes = std::min(line.find_first_not_of('\\'), line.size());
    if (!line.substr(backslashes).starts_with('"')) {
      const size_t plain = std::max<size_t>(backslashes, 1);
      word += line.substr(0, plain);
      line.remove_prefix(plain);
      continue;
    }
    word.append(backslashes / 2, '\\');
    line.remove_prefix(backslashes + 1);
    if (backslashes % 2 == 1) {
      word += '"';
    } else if (quoted && line.starts_with('"')) {
      word += '"';
      line.remove_prefix(1);
    } else {
      quoted = !quoted;
    }
  }
  return word;
}

}  // namespace

Words split_windows_command_line(std::string_view line) {
  Words argv{take_program_name(line)};
  while (!line.empty()) {
    if (is_blank(line.front())) {
      line.remove_prefix(1);
    } else {
      argv.push_back(take_argument(line));
    }
  }
  return argv;
}

std::string quote_windows_argument(std::string_view word, std::string_view special) {
  if (!word.empty() && word.find_first_of(special) == std::string_view::npos &&
      !contains(word, "\"")) {
    return std::string(word);
  }
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::string join_windows_command_line(const Words& argv) {
  if (argv.empty()) return {};
  const std::string& name = argv.front();
  std::string line = name.empty() || std::ranges::any_of(name, is_blank) ? '"' + name + '"' : name;
  for (size_t i = 1; i < argv.size(); ++i) line += ' ' + quote_windows_argument(argv[i]);
  return line;
}

}  // namespace nvccw::os
