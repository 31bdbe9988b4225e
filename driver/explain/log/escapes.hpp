#pragma once

#include <string>
#include <string_view>

namespace nvccw {

// Whether a line holds other lines as a Python or JSON string, as when a caller prints what it
// captured from nvcc.
bool holds_escaped_lines(std::string_view line);

// Takes from `escaped` all but an escape that is cut short, and gives what it stands for.
std::string take_unescaped(std::string& escaped);

}  // namespace nvccw
