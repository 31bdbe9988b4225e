#pragma once

#include "driver/explain/facts.hpp"

namespace nvccw {

// From the fact `arch`, such as "compute_89": `sm`, and for a real architecture `gpu_family`,
// `first_cuda`, `last_cuda` and `arch_release`, the release that `nvccw fix` would install for it.
void add_architecture_facts(Facts& facts);

}  // namespace nvccw
