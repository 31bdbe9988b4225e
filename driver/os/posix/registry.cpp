#include "driver/os/registry.hpp"

namespace nvccw::os {

std::string registry_value(const std::string& /*key*/, const std::string& /*name*/) { return {}; }

}  // namespace nvccw::os
