#pragma once

#include "driver/commands/doctor/checkup.hpp"

namespace nvccw {

// Builds a program through nvccw, as a user would here, and runs it where there is a GPU.
void check_kernel(const Machine& machine, const Situation& situation, Checkup& checkup);

}  // namespace nvccw
