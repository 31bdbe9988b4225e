#pragma once

#include "driver/resolve/draft.hpp"

namespace nvccw {

// nvcc takes /MD for an input file and rejects -EHsc. Both go to cl, where they stand.
std::string pass_cl_flags(const Situation& situation, Draft& draft);

}  // namespace nvccw
