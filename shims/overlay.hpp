#pragma once

#include <string>

#include "driver/base/path.hpp"
#include "driver/base/text.hpp"
#include "driver/os/environment.hpp"

// New glibc releases declare math functions that older toolkits declare differently. The overlay
// is an include folder whose bits/mathcalls.h hides glibc's declarations from CUDA sources.
namespace nvccw {

// The functions whose declarations clash in a compiler's output.
Words clashing_math_names(std::string_view output);
std::string overlay_header(const Words& names);
// The folder to give to -isystem.
fs::path publish_overlay(const os::Environment& environment, const Words& names);

}  // namespace nvccw
