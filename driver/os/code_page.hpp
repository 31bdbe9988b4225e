#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nvccw::os {

// UTF-8 text as cmd reads a program's output; nothing when the code page lacks a letter.
// Other systems have no code pages, and get `text` itself.
std::optional<std::string> in_console_code_page(std::string_view text);

}  // namespace nvccw::os
