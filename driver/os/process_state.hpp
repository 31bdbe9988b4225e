#pragma once

#include "driver/os/environment.hpp"

namespace nvccw::os {

// Everything that this process was started with.
struct ProcessState {
  Words arguments;  // argv, the program's name first
  Environment environment;
  fs::path self;            // this binary, links resolved
  fs::path working_folder;  // empty when it has been deleted

  static ProcessState current(int argc, char** argv);
};

// The nvcc that runs this process as one of its steps; empty for any other parent.
fs::path calling_nvcc();
// Tells apart the machines that share one home folder.
std::string machine_name();

}  // namespace nvccw::os
