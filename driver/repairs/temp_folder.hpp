#pragma once

#include "driver/resolve/draft.hpp"

namespace nvccw {

std::string replace_temp_folder(const Situation& situation, Draft& draft);
std::string leave_shared_temp_folder(const Situation& situation, Draft& draft);

}  // namespace nvccw
