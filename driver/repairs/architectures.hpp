#pragma once

#include "driver/resolve/draft.hpp"

namespace nvccw {

// The profile's architectures and every repair of them. Each works on the result of the last.
void plan_architectures(const Situation& situation, Draft& draft);

}  // namespace nvccw
