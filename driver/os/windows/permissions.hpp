#pragma once

#include <string>

#include "driver/base/path.hpp"

namespace nvccw::os {

// As in S-1-5-21-...-1001.
std::string user_identifier();
// Only this user, the administrators and the system get access, whatever the parent grants.
void create_private_folder(const fs::path& folder);

}  // namespace nvccw::os
