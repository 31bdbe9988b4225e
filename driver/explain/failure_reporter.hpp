#pragma once

#include <memory>

#include "driver/explain/flood_fold.hpp"
#include "driver/os/process.hpp"
#include "driver/resolve/situation.hpp"

namespace nvccw {

// Watches nvcc's diagnostics and says afterwards what went wrong. Until there is an error, it
// only keeps a bounded copy.
class FailureReporter : public os::OutputFilter {
 public:
  FailureReporter(const Machine& machine, const Situation& situation)
      : machine_(machine), situation_(situation) {}

  std::string_view pass(os::Stream stream, std::string_view bytes) override;
  // What to write to stderr once nvcc has ended; usually nothing.
  std::string conclude(os::ExitStatus status);

 private:
  [[nodiscard]] bool starts_flood(std::string_view line) const;

  const Machine& machine_;
  const Situation& situation_;
  Transcript transcript_;
  std::map<os::Stream, bool> is_terminal_;
  std::unique_ptr<FloodFold> fold_;
  bool is_mid_line_ = false;
};

}  // namespace nvccw
