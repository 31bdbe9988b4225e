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
  std::vector<Reason> reasons;
  std::string notice;
};

// Untouched arguments stay where they were, byte for byte.
Plan finish_plan(const Situation& situation, Draft draft);

// The nvcc argument that hands one word to the host compiler or linker as it is.
std::string for_host_compiler(std::string_view word);
std::string for_host_linker(std::string_view word);
// One item of a comma list of paths, such as the value of -I.
std::string as_list_item(const fs::path& path);

}  // namespace nvccw
