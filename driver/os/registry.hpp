#pragma once

#include <string>

namespace nvccw::os {

// A text value under SOFTWARE: the machine's, in the 32-bit view and then the 64-bit one, else the
// user's. Empty when absent, and on every other system.
std::string registry_value(const std::string& key, const std::string& name);

}  // namespace nvccw::os
