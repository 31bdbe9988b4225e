#pragma once

#include "driver/machine/toolkit.hpp"

namespace nvccw {

// Fills in `search_path`, `parts`, `misplaced` and `missing` from `nvcc`, `version` and `settings`.
void locate_parts(const Machine& machine, Toolkit& toolkit);

}  // namespace nvccw
