#include "driver/repairs/msvc_repairs.hpp"

namespace nvccw {

std::vector<Repair> msvc_repairs() { return {}; }

}  // namespace nvccw
