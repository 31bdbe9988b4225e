#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nvccw {

// Preprocessed C++ without those declarations of torch and pybind11 that nothing in it can reach.
// All that stays keeps its file and its line. Nothing for a text that is to stay as it is.
std::optional<std::string> lean_text(std::string_view preprocessed);

}  // namespace nvccw
