#pragma once

#include "driver/os/process.hpp"
#include "driver/resolve/situation.hpp"

namespace nvccw {

// Watches nvcc's diagnostics and says afterwards what went wrong.
class FailureReporter : public os::OutputFilter {
 public:
  FailureReporter(const Machine& machine, const Situation& situation)
      : machine_(machine), situation_(situation) {}

  std::string_view pass(os::Stream /*stream*/, std::string_view bytes) override { return bytes; }
  // What to write to stderr once nvcc has ended; usually nothing.
  std::string conclude(os::ExitStatus /*status*/) { return {}; }

 private:
  const Machine& machine_;
  const Situation& situation_;
};

}  // namespace nvccw
