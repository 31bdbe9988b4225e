#pragma once

#include "driver/resolve/draft.hpp"

// What a plan adds because of the toolchain and the profile, as opposed to repairs.
namespace nvccw {

void inject_host(const Situation& situation, Draft& draft);
void inject_settings(const Situation& situation, Draft& draft);

}  // namespace nvccw
