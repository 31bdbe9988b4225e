#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/diagnose/log_scanner.hpp"
#include "driver/machine/machine.hpp"
#include "driver/rounds/files/built_files.hpp"
#include "driver/store/journal.hpp"

namespace nvccw {

// All that is known of one round that has failed.
struct FailedRound {
  Words command;
  Observations seen;       // in all of its output
  std::string transcript;  // the start and the end of that
  std::vector<JournalEntry> journal;
  Words ports;                        // those that were on
  bool lacks_compile_errors = false;  // they went to a stream that was not read
  std::vector<Sighting> sightings;
};

// What stopped the build, with the cures of all its failed compiles merged into its own. Nothing
// for the user's own mistake. `machine` has the environment of the round.
std::optional<Finding> diagnose_round(const Machine& machine, const FailedRound& round);

// A configure script keeps its compilers' errors in a log. This is the cause of its last check's
// failure, where that is a missing part of CUDA.
std::optional<Finding> diagnose_configure_log(const Machine& machine, const FailedRound& round,
                                              const std::vector<fs::path>& logs);

// The compiles that the build has survived with their messages in a log of its own, by their keys.
Words checks_in(const std::vector<JournalEntry>& journal);

}  // namespace nvccw
