#pragma once

#include "driver/resolve/draft.hpp"

namespace nvccw {

// A command that just fits Windows' limit would pass it with nvccw's additions. Runs of its
// arguments then move to options files, in their order.
std::string shorten_command(const Situation& situation, Draft& draft);

}  // namespace nvccw
