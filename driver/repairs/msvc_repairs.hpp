#pragma once

#include <vector>

#include "driver/repairs/repair.hpp"

namespace nvccw {

// The repairs that only cl needs.
std::vector<Repair> msvc_repairs();

}  // namespace nvccw
