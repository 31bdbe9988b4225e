#pragma once

#include <optional>
#include "config/profile/profile.hpp"
#include "driver/diagnose/causes.hpp"
#include "driver/diagnose/facts.hpp"
#include "driver/machine/gpu.hpp"
#include "driver/machine/toolkit.hpp"
#include "driver/rounds/round_judge.hpp"

namespace nvccw {

// What a round of `nvccw run` has run, and with what.
struct BuildSetting {
  Words command;
  Profile profile;
  std::optional<Toolkit> toolkit;  // the build's, or else the one that it would be given
  GpuFacts gpus;
  bool has_called_nvcc = false;
};

// The facts that let a cure be exact and a help line be a whole command.
void add_build_facts(Facts& facts, const Machine& machine, const BuildSetting& setting);

BuildSetting setting_of(const Machine& machine, const FailedRound& round);

// As in round_judge.hpp, with a setting that need not be this machine's.
std::optional<Finding> diagnose_round(const Machine& machine, const FailedRound& round,
                                      BuildSetting setting);

// The causes in the round's log, judged with what is known of its toolkit.
std::vector<Cause> causes_in_round(const Machine& machine, const FailedRound& round,
                                   const BuildSetting& setting);

// The message for a cause that a build's log shows, where no compile through nvccw has met it: in
// torch's checks, CMake's configure, g++, the linker or the loader. Its help is for this machine.
Finding finding_for_build(const Machine& machine, const BuildSetting& setting, Cause cause);

}  // namespace nvccw
