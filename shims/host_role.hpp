#pragma once

#include "driver/machine/machine.hpp"

namespace nvccw {

// Becomes the compiler that a dispatcher is bound to. Returns when this program is no dispatcher.
void dispatch_if_bound(const os::ProcessState& state, const Words& arguments);
// Becomes the C++ compiler that suits `nvcc`, or the usual toolkit when that is empty.
[[noreturn]] void act_as_host(const Machine& machine, const fs::path& nvcc, const Words& arguments);

}  // namespace nvccw
