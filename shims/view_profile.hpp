#pragma once

#include "driver/machine/toolkit.hpp"

namespace nvccw {

// The nvcc.profile of a view. Each variable is set once, since CMake reads the first value only.
std::string view_profile(const Toolkit& toolkit);

}  // namespace nvccw
