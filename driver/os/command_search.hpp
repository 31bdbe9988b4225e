#pragma once

#include "driver/os/environment.hpp"

namespace nvccw::os {

// The program that a shell would run for `name`, which on Windows may be a batch file. Empty when
// a name without a folder is not in PATH.
fs::path find_command(const fs::path& name, const Environment& environment);

}  // namespace nvccw::os
