#pragma once

#include <string>
#include <string_view>

#include "driver/base/path.hpp"

// nvcc splits values at commas and pastes them into shell commands, by other rules for each option.
namespace nvccw {

// The nvcc argument that hands one word to the host compiler or linker as it is.
std::string for_host_compiler(std::string_view word);
std::string for_host_linker(std::string_view word);
std::string for_device_linker(std::string_view word);
// One item of a comma list of paths, such as the value of -I.
std::string as_list_item(const fs::path& path);

}  // namespace nvccw
