#pragma once

#include <functional>
#include <memory>
#include <optional>
#include "driver/compile/held_output.hpp"
#include "driver/machine/machine.hpp"
#include "driver/repairs/plan/plan.hpp"
#include "driver/speed/caches/cached_compile.hpp"
#include "driver/speed/sharing/turn.hpp"
#include "driver/store/journal.hpp"

namespace nvccw {

// The cores that one run of nvcc may use.
struct CoreShare {
  int threads = 1;        // for its architectures
  int ptxas_threads = 1;  // for the kernels of one architecture
};

enum class Headers { lean_if_possible, whole, whole_again };

// Turns a plan into the command that is started: behind its cache, and with the flags that change
// only how fast it runs and what is measured.
class Launch {
 public:
  Launch(const Machine& machine, const Plan& plan, const Situation& situation, Headers headers);

  // The failure of a lean compile says nothing, and is never shown.
  [[nodiscard]] bool is_lean() const { return !lean_options_.empty(); }
  [[nodiscard]] bool follows_failure() const { return headers_ == Headers::whole_again; }

  // Whether it can use more cores than the plan's threads.
  [[nodiscard]] bool may_split_ptxas() const;

  [[nodiscard]] os::Command command(CoreShare cores = {}) const;
  // After the command has run.
  [[nodiscard]] CompileCosts finish(bool has_succeeded) const;

 private:
  [[nodiscard]] bool takes_extra_flags() const;
  [[nodiscard]] fs::path table_of_steps() const;
  [[nodiscard]] bool wants_lean_headers() const;
  [[nodiscard]] Words whole_headers_key() const;
  [[nodiscard]] fs::path lean_note() const;

  const Machine& machine_;
  const Plan& plan_;
  const Situation& situation_;
  RoundSettings round_;
  Headers headers_;
  Words lean_options_;
  bool is_timed_ = false;
  std::optional<CachedCompile> cached_;
  std::optional<os::ScratchFolder> scratch_;  // for nvcc's table of its steps, and the lean note
};

struct RunResult {
  os::ExitStatus status;
  std::unique_ptr<HeldOutput> output;
  std::optional<Finding> too_large;
};

struct RunHooks {
  // Gives a fresh watcher for each run. The output of one that may be repeated in any case
  // must be held to its end.
  std::function<std::unique_ptr<HeldOutput>(bool holds_to_end)> make_output;
  std::function<void(bool is_waiting)> note_waiting;
  std::function<bool(std::string_view log)> lacks_memory;
};

// Runs a plan in its turn among the user's other compiles. A run that gave way, or was killed for
// lack of memory beside others, leaves no trace and is repeated.
RunResult run_in_turn(const Launch& launch, const Plan& plan, const Situation& situation,
                      bool is_repeatable, const RunHooks& hooks);

}  // namespace nvccw
