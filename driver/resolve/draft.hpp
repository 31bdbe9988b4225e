#pragma once

#include "driver/resolve/plan.hpp"

namespace nvccw {

// The changes to a command that a plan is made from.
struct Draft {
  std::map<size_t, Words> replaced;  // by index into Invocation::arguments; no words removes it
  Words before;                      // go in front of the command line
  Words after;
  os::EnvironmentChanges environment;
  bool needs_scratch = false;
  std::map<std::string, std::string> scratch_files;
  std::vector<Reason> reasons;
  std::string notice;
};

// Untouched arguments stay where they were, byte for byte.
Plan finish_plan(const Situation& situation, Draft draft);

}  // namespace nvccw
