#pragma once

#include "driver/machine/host_compiler.hpp"
#include "driver/machine/toolkit.hpp"

namespace nvccw {

// `unknown`: the trial ended for a passing reason, such as a full disk or a time-out.
enum class Outcome { passed, failed, unknown };

struct Verdict {
  Outcome outcome = Outcome::unknown;
  std::string evidence;              // the first error line
  std::string output;                // the start of all that nvcc printed
  std::string default_architecture;  // "compute_52", from a compile trial that passed
};
NVCCW_RECORD(Verdict, outcome, evidence, output, default_architecture)

// One way of calling nvcc.
struct TrialSetup {
  fs::path nvcc;
  Words flags;  // -ccbin among them, unless nvcc's default is on trial
  os::EnvironmentChanges environment;
  std::vector<fs::path> watched;
};

// A kernel beside the standard headers, to an object. Cached.
Verdict try_compile(const Machine& machine, const TrialSetup& setup);
// A program that needs the C++ library and the CUDA runtime. Cached.
Verdict try_link(const Machine& machine, const TrialSetup& setup);

}  // namespace nvccw
