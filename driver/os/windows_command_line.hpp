#pragma once

#include "driver/base/text.hpp"

// Windows hands a program one string, which its C runtime splits. These follow that runtime's
// rules, as nvcc.exe and cl.exe do, on any system.
namespace nvccw::os {

// CreateProcess takes this many characters, the final null included.
inline constexpr size_t windows_command_line_limit = 32767;

// The program's name first.
Words split_windows_command_line(std::string_view line);
std::string join_windows_command_line(const Words& argv);
// `word` itself, unless it is empty or holds one of `special` or a quote.
std::string quote_windows_argument(std::string_view word, std::string_view special = " \t\n\v");

}  // namespace nvccw::os
