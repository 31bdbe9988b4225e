#pragma once

#include "driver/resolve/situation.hpp"

namespace nvccw {

// What to run, and why.
struct Plan {
  fs::path program;
  Words argv;
  os::EnvironmentChanges environment;
  fs::path scratch;  // a folder that exists during the run; usually none
  std::map<std::string, std::string> scratch_files;  // name in `scratch` to content
  std::vector<Reason> reasons;
  std::string notice;  // one line for a terminal, when something the caller named was replaced
};

Plan make_plan(const Situation& situation);

}  // namespace nvccw
