#include "driver/compile/launch.hpp"
#include <fmt/format.h>
#include "driver/os/files.hpp"
#include "driver/os/relatives.hpp"
#include "driver/speed/caches/cache_choice.hpp"
#include "driver/speed/lean/lean_compile.hpp"

namespace nvccw {
namespace {

// On a source that has compiled only with its whole headers.
constexpr std::string_view whole_mark = "whole-headers";

class TurnWatcher : public os::OutputWatcher {
 public:
  TurnWatcher(HeldOutput& output, Turn& turn) : output_(output), turn_(turn) {}

  // What nvcc says of a step that nvccw has ended is of no interest.
  bool take(os::Stream stream, std::string_view bytes) override {
    return turn_.has_given_way() || output_.take(stream, bytes);
  }
  void tick() override {
    turn_.watch();
    output_.tick();
  }

 private:
  HeldOutput& output_;
  Turn& turn_;
};

bool shows_shortage(const RunResult& result, const RunHooks& hooks) {
  constexpr int kill_signal = 9;
  if (result.status.ok()) return false;
  return result.status.signal == kill_signal || hooks.lacks_memory(result.output->log());
}

// What prints text is light, and under --run the program would hold the turn.
bool takes_a_turn(const Plan& plan, const Situation& situation) {
  const Invocation& invocation = situation.invocation;
  if (invocation.tool != Tool::nvcc) return false;
  return (situation.profile.share_memory || plan.most_threads > 1) &&
         invocation.phase() != Phase::text && invocation.last("dryrun") == nullptr &&
         invocation.last("run") == nullptr;
}

}  // namespace

Launch::Launch(const Machine& machine, const Plan& plan, const Situation& situation,
               Headers headers)
    : machine_(machine),
      plan_(plan),
      situation_(situation),
      round_(Journal(situation.environment).settings()),
      headers_(headers) {
  const Invocation& invocation = situation.invocation;
  const Profile& profile = situation.profile;

  // With an option of ccache's own, the command is one for ccache to read.
  const bool is_ours_to_set = !profile.launcher.empty() && profile.allows(Repair::cache_settings) &&
                              !has(plan.argv, "--ccache-skip");
  const bool is_cached = is_known_cache(plan.launcher) && is_ours_to_set &&
                         invocation.phase() == Phase::object && !situation.is_probe &&
                         !os::is_windows;

  // Another launcher may take the command to a machine that has no nvccw.
  const bool may_be_lean = wants_lean_headers() && (is_cached || plan.launcher.empty());
  if (may_be_lean && headers == Headers::lean_if_possible &&
      !machine.cache.has_mark(whole_mark, whole_headers_key()))
    lean_options_ = lean_options(machine.state, invocation, plan.program);

  is_timed_ = round_.takes_timings && takes_extra_flags() && invocation.phase() != Phase::text &&
              invocation.last("time") == nullptr && invocation.last("dryrun") == nullptr;
  if (is_timed_ || is_lean())
    scratch_.emplace(os::unused_name_in(os::usable_temp_folder(situation.environment)));

  if (!is_cached) return;
  const bool is_nvcc = invocation.tool == Tool::nvcc;
  const os::Command compiler = plan.own_command(situation.environment);
  cached_.emplace(plan.launcher, compiler,
                  ObjectCompile{.is_nvcc = is_nvcc,
                                .is_fast = is_nvcc && round_.is_fast,
                                .arguments = {compiler.argv.begin() + 1, compiler.argv.end()},
                                .working_folder = machine.state.working_folder,
                                .new_options = situation.toolkit.new_options,
                                .may_be_lean = may_be_lean,
                                .lean_options = lean_options_});
}

bool Launch::wants_lean_headers() const {
  return round_.is_fast && situation_.profile.allows(Repair::lean_headers) &&
         !situation_.is_probe && may_read_torch(situation_.invocation);
}

Words Launch::whole_headers_key() const {
  return {
      fs::absolute(situation_.invocation.inputs().front(), machine_.state.working_folder).string()};
}

fs::path Launch::lean_note() const { return scratch_ ? scratch_->path() / "lean" : fs::path(); }

// sccache runs nvcc's steps itself.
bool Launch::takes_extra_flags() const {
  if (situation_.invocation.tool != Tool::nvcc) return false;
  return !situation_.is_probe && (plan_.launcher.empty() || is_ccache(plan_.launcher));
}

bool Launch::may_split_ptxas() const {
  return round_.is_fast && plan_.may_split_ptxas && takes_extra_flags();
}

fs::path Launch::table_of_steps() const {
  return scratch_ ? scratch_->path() / "steps.csv" : fs::path();
}

os::Command Launch::command(CoreShare cores) const {
  Words flags;
  if (cores.threads > 1) flags.push_back(fmt::format("--threads={}", cores.threads));
  if (cores.ptxas_threads > 1)
    flags.push_back(fmt::format("-Xptxas=--split-compile={}", cores.ptxas_threads));
  if (is_timed_ && !contains(table_of_steps().string(), " "))
    flags.push_back("--time=" + table_of_steps().string());

  os::Command command = cached_ ? cached_->command() : plan_.command(situation_.environment);
  if (!cached_) append(command.argv, lean_options_);
  if (is_lean())
    command.environment = command.environment.with({{lean_note_variable, lean_note().string()}});

  if (plan_.launcher.empty()) {
    command.argv.insert(command.argv.begin() + 1, flags.begin(), flags.end());
  } else if (!flags.empty()) {
    // The command is the cache's, and a count of threads must not become part of its key.
    flags.push_back(command.environment.get("NVCC_PREPEND_FLAGS"));
    command.environment = command.environment.with({{"NVCC_PREPEND_FLAGS", join(flags, " ")}});
  }
  return command;
}

CompileCosts Launch::finish(bool has_succeeded) const {
  CompileCosts costs{.peak_memory = os::largest_ended_descendant()};
  if (cached_) costs.cache = cached_->finish();
  if (is_timed_) costs.steps = steps_in_table(os::read_file(table_of_steps()).value_or(""));

  if (is_lean() && os::is_file(lean_note())) costs.headers = LeanOutcome::lean;
  if (os::is_windows && wants_lean_headers()) costs.headers = LeanOutcome::needs_gcc;
  if (follows_failure() && has_succeeded) {
    costs.headers = LeanOutcome::whole_again;
    machine_.cache.set_mark(whole_mark, whole_headers_key(), keep_for_good);
  }
  return costs;
}

RunResult run_in_turn(const Launch& launch, const Plan& plan, const Situation& situation,
                      bool is_repeatable, const RunHooks& hooks) {
  const Invocation& invocation = situation.invocation;
  RunResult result;
  if (!takes_a_turn(plan, situation)) {
    const bool prints_text = invocation.phase() == Phase::text;
    result.output = hooks.make_output(launch.is_lean());
    result.status =
        os::run_attached(launch.command(), *result.output,
                         prints_text ? os::Watched::all_output : os::Watched::diagnostics);
    return result;
  }

  Turn turn(situation.environment, {situation.profile.share_memory, invocation.has_cuda_source(),
                                    is_repeatable, hooks.note_waiting});
  const int useful_cores = std::max(plan.most_threads, launch.may_split_ptxas() ? 2 : 1);
  const bool may_be_threaded = is_repeatable && !launch.follows_failure();
  for (int most_cores = may_be_threaded ? useful_cores : 1;; most_cores = 1) {
    const int cores = turn.begin(most_cores);
    const int threads = std::min(cores, plan.most_threads);
    const bool splits = cores > 1 && launch.may_split_ptxas();
    const os::Command command =
        launch.command({threads, splits ? std::max(cores, turn.even_share()) : 1});

    result.output = hooks.make_output(threads > 1 || launch.is_lean());
    TurnWatcher watcher(*result.output, turn);
    result.status = os::run_attached(command, watcher);
    const bool lacked_memory = turn.end(shows_shortage(result, hooks));
    result.too_large = turn.too_large();

    // With threads, nvcc reports one mistake once for each architecture.
    const bool has_jumbled_errors =
        threads > 1 && !launch.is_lean() && !result.status.ok() && result.status.signal == 0;
    if (result.status.was_told_to_stop || (!lacked_memory && !has_jumbled_errors)) return result;
  }
}

}  // namespace nvccw
