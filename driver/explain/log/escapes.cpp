#include "driver/explain/log/escapes.hpp"

#include <algorithm>
#include <charconv>
#include <memory>

namespace nvccw {
namespace {

struct Escape {
  size_t size = 0;  // 0 for a backslash that starts none; past the text's end for one cut short
  char meaning = '\\';
};

Escape escape_at(std::string_view text, size_t at) {
  constexpr std::string_view spellings = "nrt\\'\"";
  constexpr std::string_view meanings = "\n\r\t\\'\"";
  if (at + 1 == text.size()) return {2};
  const char letter = text[at + 1];
  if (const size_t index = spellings.find(letter); index != std::string_view::npos) {
    return {2, meanings[index]};
  }
  if (letter != 'x' && letter != 'u') return {};
  const size_t digit_count = letter == 'x' ? 2 : 4;
  const std::string_view digits = text.substr(at + 2, digit_count);
  if (digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) return {};
  unsigned code = 0;
  std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), code, 16);
  // Patterns do not tell letters outside ASCII apart.
  return {2 + digit_count, static_cast<char>(std::min(code, 0xFFU))};
}

}  // namespace

bool holds_escaped_lines(std::string_view line) {
  bool has_break = false;
  for (size_t at = 0; (at = line.find('\\', at)) != std::string_view::npos;) {
    const Escape escape = escape_at(line, at);
    if (escape.size == 0) return false;
    // \nvcc and \nvvm are parts of a Windows path.
    has_break = has_break || (escape.meaning == '\n' && !line.substr(at).starts_with("\\nv"));
    at += escape.size;
  }
  return has_break && line.find_first_of("'\"") != std::string_view::npos;
}

std::string take_unescaped(std::string& escaped) {
  std::string text;
  size_t at = 0;
  while (at < escaped.size()) {
    const Escape escape = escaped[at] == '\\' ? escape_at(escaped, at) : Escape{1, escaped[at]};
    if (at + escape.size > escaped.size()) break;
    text += escape.meaning;
    at += std::max<size_t>(escape.size, 1);
  }
  escaped.erase(0, at);
  return text;
}

}  // namespace nvccw
