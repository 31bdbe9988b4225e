#include "driver/invocation/quoting.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "driver/base/text.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/terminal.hpp"

namespace nvccw {
namespace {

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (has(special, letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// nvcc keeps these quotes for the shell. It escapes a dollar sign itself, and an apostrophe too,
// which must therefore stand outside them.
std::string in_double_quotes(std::string_view word) {
  const bool is_plain = word.find_first_of(" \t,;&|<>()*?[]{}#~!'`\"\\") == std::string_view::npos;
  if (is_plain) return std::string(word);
  if (os::is_windows) return "\"" + with_backslashes(word, "\"") + "\"";
  return boost::algorithm::replace_all_copy("\"" + with_backslashes(word, "\"\\`") + "\"", "'",
                                            "\"'\"");
}

}  // namespace

std::string for_host_compiler(std::string_view word) {
  if (os::is_windows) return "-Xcompiler=" + in_double_quotes(word);
  return "-Xcompiler=" + with_backslashes(os::quote_for_shell(word), "\\,\"");
}

std::string for_host_linker(std::string_view word) { return "-Xlinker=" + in_double_quotes(word); }

std::string for_device_linker(std::string_view word) {
  return "-Xnvlink=" + in_double_quotes(word);
}

std::string as_list_item(const fs::path& path) {
  return contains(path.string(), ",") ? "\"" + path.string() + "\"" : path.string();
}

}  // namespace nvccw
