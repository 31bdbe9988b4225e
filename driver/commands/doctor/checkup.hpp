#pragma once

#include "driver/resolve/situation.hpp"

namespace nvccw {

// What the steps of `nvccw doctor` find.
struct Checkup {
  std::string compile = "not tried";  // of the built-in kernel: "passed" or "failed"
  std::string run = "not tried";
  std::vector<Finding> errors;    // a compile fails, or its program does
  std::vector<Finding> warnings;  // some builds can go wrong
};

}  // namespace nvccw
