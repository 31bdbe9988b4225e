#include "driver/compile/attempts.hpp"

#include <algorithm>
#include <list>

#include "driver/compile/held_output.hpp"
#include "driver/compile/launch.hpp"
#include "driver/compile/next_step.hpp"
#include "driver/compile/screen.hpp"
#include "driver/diagnose/diagnosis.hpp"
#include "driver/diagnose/evidence/advice.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/provision/noted_cures.hpp"
#include "driver/toolchain/host/host_request.hpp"

namespace nvccw {
namespace {

struct Attempt {
  Plan plan;
  std::unique_ptr<HeldOutput> output;  // null while a rehearsal stands for it
  os::ExitStatus status{.code = 1};
  std::string log;
  std::optional<Finding> too_large;  // it lacked memory even alone
  CompileCosts costs;
  bool is_telling = true;  // its failure is not the ports' own

  [[nodiscard]] bool was_stopped() const { return status.signal != 0 || status.was_told_to_stop; }
};

struct ScannedLog {
  std::string log;
  Observations seen;
  Diagnosis diagnosis;
};

struct Conclusion {
  std::optional<Finding> finding;
  bool is_own_fault = false;
};

// With --run: true once nvcc has built the program, which must not be run twice.
std::function<bool()> watch_for_program(const Invocation& invocation) {
  if (invocation.last("run") == nullptr) return {};

  const Argument* output = invocation.last("output-file");
  const Argument* folder = invocation.last("output-directory");
  fs::path program = os::is_windows ? "a.exe" : "a.out";
  if (output != nullptr) {
    program = output->value;
  } else if (folder != nullptr) {
    program = folder->value / program;
  }

  const auto version = [program] {
    const fs::path built = os::find_program(program.filename().string(), {program.parent_path()});
    return built.empty() ? "" : os::file_version(built);
  };
  return [version, before = version()] { return !version().empty() && version() != before; };
}

std::string first_error_in(std::string_view log) {
  for (const auto& line : split_lines(log)) {
    if (contains_any(line, {": error", "fatal"})) return line;
  }
  return {};
}

void fill_scratch(const Plan& plan) {
  for (const auto& [name, content] : plan.scratch_files) {
    if (os::write_file(plan.scratch / name, content)) continue;
    throw OwnFault({.code = "temp-dir",
                    .summary = "cannot write to the temporary folder " + plan.scratch.string(),
                    .help = {{"free some space there"}}});
  }
}

class Attempts {
 public:
  Attempts(const Machine& machine, Call& call, CompileRecord& record)
      : machine_(machine), call_(call), record_(record), screen_(call.situation()) {}

  os::ExitStatus run() {
    const Invocation& invocation = call_.situation().invocation;
    is_repeatable_ = !reads_a_stream(invocation);
    call_.allow_additions(is_repeatable_);
    if (!is_repeatable_ || invocation.last("dryrun") != nullptr) call_.predict_repairs();
    has_run_program_ = watch_for_program(invocation);
    history_.may_be_ported = call_.may_be_ported();
    history_.has_own_cache = call_.has_own_cache();
    history_.is_repaired_on_the_spot = call_.is_repaired_on_the_spot();
    history_.is_of_nvcc = invocation.tool == Tool::nvcc;

    attempt(call_.plan());
    Conclusion conclusion;
    try {
      read_failure();
      for (Step step{}; (step = next_step(history_)) != Step::stop;) take(step);
      forget_misleading_failures();
      conclusion = {with_ported_error(settle())};
    } catch (const OwnFault& fault) {
      conclusion = {fault.finding(), true};
    } catch (const Failure& failure) {
      conclusion = {failure.finding()};
    } catch (const std::exception& error) {
      conclusion = {Finding{.code = "internal-error", .summary = error.what()}, true};
    }

    Attempt& last = attempts_.back();
    if (!last.output) run_for_real(last);

    // The command has run, and no fault from here on may have it run again.
    try {
      show(last, conclusion);
    } catch (const std::exception& error) {
      os::print_error(render({.code = "internal-error", .summary = error.what()}, "warning"));
    }
    return last.status;
  }

 private:
  [[nodiscard]] Ending ending_of(const Attempt& attempt) const {
    if (attempt.too_large) return Ending::too_large;
    if (attempt.status.ok()) return Ending::succeeded;
    if (attempt.was_stopped()) return Ending::stopped;

    const bool has_shown_product = attempt.output && attempt.output->has_shown_product();
    return !is_repeatable_ || has_shown_product || has_run_program() ? Ending::unrepeatable
                                                                     : Ending::failed;
  }

  [[nodiscard]] bool has_run_program() const { return has_run_program_ && has_run_program_(); }

  // Several steps ask about the same log, which is scanned for the first of them.
  const Diagnosis& diagnosis_of_log(std::string_view log) {
    if (scanned_.log != log) {
      scanned_.seen = scan_log(log);
      scanned_.diagnosis = diagnosis_of(scanned_.seen, log);
      scanned_.log = log;
    }
    return scanned_.diagnosis;
  }

  // A failure that is proved beforehand saves the attempt, and is otherwise treated like one.
  void attempt(Plan plan) {
    Attempt next{.plan = std::move(plan)};
    Verdict verdict;
    if (is_repeatable_ && call_.situation().invocation.has_cuda_source()) {
      const Rehearsal rehearsal = call_.rehearsal_of(next.plan);
      if (rehearsal.has_failed_lately()) verdict = rehearsal.run();
    }

    next.log = verdict.output;
    if (verdict.outcome != Outcome::failed) run_for_real(next);
    history_.attempts.push_back({ending_of(next), next.plan.has_additions});
    attempts_.push_back(std::move(next));
  }

  // Apart from attempt(), since a fault here must not be taken for one before nvcc has run.
  void read_failure() {
    const Attempt& last = attempts_.back();
    if (history_.attempts.back().ending != Ending::failed) return;

    // Reading the catalogue would be most of the cost of a remembered repair.
    const auto read_log = [&] { return diagnosis_of_log(last.log); };
    history_.attempts.back().diagnosis =
        last.output ? read_log() : machine_.cache.remember("diagnosis", {last.log}, read_log);
  }

  [[nodiscard]] HeldOutput::Rules holding_rules(bool holds_to_end) {
    const Invocation& invocation = call_.situation().invocation;
    HeldOutput::Rules rules{
        .show = [this](os::Stream stream,
                       std::string_view bytes) { return screen_.show(stream, bytes); },
        .may_be_repaired =
            [this](std::string_view log) {
              return is_repeatable_ && !is_only_warnings(log) &&
                     (call_.may_be_ported() || diagnosis_of_log(log).suspect >= Suspect::setup);
            },
        .is_final = has_run_program_,
        .output_is_product = invocation.phase() == Phase::text};

    // CMake reads the steps that -v lists, and must see those of one attempt alone.
    const bool lists_steps =
        invocation.last("verbose") != nullptr && !os::is_terminal(os::Stream::error);
    if (lists_steps || holds_to_end || call_.may_be_ported())
      rules.patience = std::chrono::hours(24);
    return rules;
  }

  void run_for_real(Attempt& attempt) {
    std::optional<os::ScratchFolder> scratch;
    if (!attempt.plan.scratch.empty()) scratch.emplace(attempt.plan.scratch);
    fill_scratch(attempt.plan);

    const bool was_lean =
        run_with(attempt, is_repeatable_ ? Headers::lean_if_possible : Headers::whole);
    if (was_lean && ending_of(attempt) == Ending::failed) run_with(attempt, Headers::whole_again);
  }

  // Whether its headers were to be lean.
  bool run_with(Attempt& attempt, Headers headers) {
    const Launch launch(machine_, attempt.plan, call_.situation(), headers);
    const RunHooks hooks{
        .make_output =
            [this](bool holds_to_end) {
              screen_.start_attempt();
              return std::make_unique<HeldOutput>(holding_rules(holds_to_end));
            },
        .note_waiting = [this](bool is_waiting) { record_.note_waiting(is_waiting); },
        .lacks_memory =
            [this](std::string_view log) { return diagnosis_of_log(log).lacks_memory; }};
    RunResult result = run_in_turn(launch, attempt.plan, call_.situation(), is_repeatable_, hooks);

    attempt.costs = launch.finish(result.status.ok());
    attempt.status = result.status;
    attempt.log = result.output->log();
    attempt.output = std::move(result.output);
    attempt.too_large = result.too_large;
    return launch.is_lean();
  }

  // The step leads to an attempt only where it gives a plan that has had none.
  void take(Step step) {
    PastAttempt& last = history_.attempts.back();
    last.steps.push_back(step);

    if (step == Step::add_ports) attempts_.back().is_telling = call_.add_ports(last.diagnosis);
    if (step == Step::add_ports && (last.diagnosis.blames_ports || !attempts_.back().is_telling))
      ported_error_ = first_error_in(attempts_.back().log);
    if (step == Step::drop_ports) call_.drop_ports();
    if (step == Step::drop_cache) call_.drop_cache();
    if (step == Step::supply_libraries) call_.supply_libraries_on_the_spot();

    if (!has(std::array{Step::add_ports, Step::drop_ports, Step::drop_cache}, step))
      call_.allow_additions(step != Step::drop_additions);
    if (step == Step::repair_command) {
      call_.note_failure(last.diagnosis);
      call_.repair_command();
      history_.may_miss_system_headers = call_.may_miss_system_headers();
    }
    if (step == Step::repair_host) call_.repair_host(attempts_.back().log);

    Plan plan = call_.plan();
    const auto has_run_it = [&](const Attempt& other) { return other.plan.runs_the_same_as(plan); };
    if (std::ranges::any_of(attempts_, has_run_it)) return;

    remember_failures();
    attempt(std::move(plan));
    read_failure();
  }

  void forget_misleading_failures() {
    while (attempts_.size() > 1 && !attempts_.back().is_telling) {
      attempts_.pop_back();
      history_.attempts.pop_back();
    }
  }

  // The output is that of the attempt without the port, and would hide why the port has not helped.
  [[nodiscard]] std::optional<Finding> with_ported_error(std::optional<Finding> finding) const {
    if (!finding || ported_error_.empty() || history_.attempts.back().diagnosis.ports.empty() ||
        ported_error_ == first_error_in(attempts_.back().log))
      return finding;

    finding->notes.insert(finding->notes.begin(), "without it: " + finding->summary);
    finding->code = "port-failed";
    finding->summary = "the source does not compile with its repair: " + ported_error_;
    return finding;
  }

  // Failures that take no time need no shortcut, and a script may treat an empty source otherwise.
  void remember_failures() const {
    const Situation& situation = call_.situation();
    if (suspect_of(history_.attempts.back().diagnosis) != Suspect::compiler ||
        situation.host.candidates.empty() || situation.host.given().compiler.is_wrapper ||
        !situation.toolkit.script.empty())
      return;

    const Argument* named = situation.invocation.last(Role::host_compiler);
    const Attempt& last = attempts_.back();
    if (last.output && last.plan.scratch.empty() &&
        (named == nullptr || !names_host_role(named->value)))
      call_.rehearsal_of(last.plan).note_failure();
  }

  // Each attempt that a rehearsal stood for gets its turn before a failure is reported. Returns the
  // cause of that failure.
  std::optional<Finding> settle() {
    if (const auto& too_large = attempts_.back().too_large) return too_large;
    if (attempts_.back().status.ok() || attempts_.back().was_stopped() || has_run_program())
      return {};

    for (auto skipped = attempts_.begin(); skipped != attempts_.end(); ++skipped) {
      if (skipped->output) continue;

      run_for_real(*skipped);
      if (!skipped->status.ok() && !skipped->was_stopped()) continue;
      attempts_.erase(std::next(skipped), attempts_.end());
      return {};
    }

    // What gcc or clang says is judged with the log of the whole round.
    if (!history_.is_of_nvcc) return {};

    // The user's own mistake needs no more facts, unless a substitute may have caused it.
    const bool is_users_own = is_users_mistake(history_.attempts.back().diagnosis);
    if (is_users_own && !call_.situation().host.is_substitute()) return {};

    call_.gather_details();
    diagnosis_of_log(attempts_.back().log);
    return explain_failure(scanned_.seen, scanned_.log, machine_, call_.situation());
  }

  // The message for the user; empty where `nvccw run` will give it at the end of the build.
  [[nodiscard]] std::string report(const Attempt& last, const Conclusion& conclusion) {
    const Situation& situation = call_.situation();
    record_.note_costs(last.costs);
    if (last.status.ok()) {
      record_.finish(situation, last.plan);
      return {};
    }

    record_.note_failed_output(last.log);
    const auto finding = conclusion.is_own_fault ? std::nullopt : conclusion.finding;
    const bool is_deferred =
        history_.is_of_nvcc && record_.is_open() &&
        record_.fail(situation, last.plan, finding, diagnosis_of_log(last.log).causes);
    if (conclusion.finding && !finding) return render(*conclusion.finding, "warning");
    if (!finding || is_deferred) return {};

    note_cures(machine_.state, {finding->cures, situation.toolkit.nvcc});
    return render(*finding);
  }

  void show(const Attempt& last, const Conclusion& conclusion) {
    if (os::is_terminal(os::Stream::error)) os::print_error(last.plan.notice);
    for (const Finding& warning : last.plan.warnings) os::print_error(render(warning, "warning"));
    last.output->release();

    screen_.conclude(report(last, conclusion));
  }

  const Machine& machine_;
  Call& call_;
  CompileRecord& record_;
  Screen screen_;
  std::list<Attempt> attempts_;
  bool is_repeatable_ = true;
  std::function<bool()> has_run_program_;
  History history_;
  ScannedLog scanned_;        // the latest
  std::string ported_error_;  // of an attempt that a port has spoilt
};

}  // namespace

bool reads_a_stream(const Invocation& invocation) {
  return std::ranges::any_of(invocation.arguments, [](const Argument& argument) {
    if (argument.is_input())
      return argument.words.front() == "-" || argument.words.front() == "/dev/stdin" ||
             os::is_stream(argument.words.front());
    return (argument.is(Role::options_file) || argument.is("pre-include")) &&
           os::is_stream(argument.value);
  });
}

os::ExitStatus run_attempts(const Machine& machine, Call& call, CompileRecord& record) {
  return Attempts(machine, call, record).run();
}

}  // namespace nvccw
