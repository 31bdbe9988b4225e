#pragma once

#include "driver/machine/toolkit.hpp"

namespace nvccw {

// The end of a chain of links, facades and scripts that only exec.
struct FollowedLead {
  fs::path program;
  bool is_script = false;
  std::string problem;
  std::vector<fs::path> steps;
};

FollowedLead follow_lead(const Machine& machine, const fs::path& start);
// The program of a script that holds nothing but `exec PROGRAM "$@"`; else empty.
fs::path plain_exec_target(std::string_view script);

}  // namespace nvccw
