#pragma once

#include "driver/resolve/toolchain.hpp"

namespace nvccw {

// Both fill in `toolkit`, `program` and `reasons`.
Toolchain choose_toolkit(const Machine& machine, const Profile& profile, const Request& request);
Toolchain prepare_toolkit(const Machine& machine, const Profile& profile, Toolkit toolkit);

}  // namespace nvccw
