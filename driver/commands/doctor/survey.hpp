#pragma once

#include "driver/commands/doctor/progress.hpp"
#include "driver/resolve/toolchain.hpp"

namespace nvccw {

// The driver, GPUs, toolkits, compilers and SDKs, with a verdict for each pair of toolkit and
// compiler. `in_use` is the choice for a plain compile; null when there is none.
Json survey_machine(const Machine& machine, const Profile& profile, const Toolchain* in_use,
                    Progress& progress);

}  // namespace nvccw
