#include "driver/run/nvcc_role.hpp"

#include <csignal>

#include "driver/explain/failure_reporter.hpp"
#include "driver/os/files.hpp"
#include "driver/os/locks.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/scratch.hpp"
#include "driver/resolve/plan.hpp"
#include "shims/compiler_caches.hpp"

namespace nvccw {
namespace {

[[noreturn]] void run_untouched(const Machine& machine, const Words& arguments) {
  const Toolkit toolkit = resolve_toolchain(machine, {}, {.needs_host = false}).toolkit;
  os::replace_process(os::command_for(toolkit.script.empty() ? toolkit.nvcc : toolkit.script,
                                      arguments, machine.environment()));
}

// As measured on CUDA 12.4 and 13.0, which catch these two signals.
os::ExitStatus status_of_stopped_nvcc(int signal) {
  if (!os::is_windows && signal == SIGINT) return {.code = 2};
  if (!os::is_windows && signal == SIGTERM) return {.code = 255};
  return {.signal = signal};
}

void fill_scratch(const Plan& plan) {
  for (const auto& [name, content] : plan.scratch_files) {
    if (os::write_file(plan.scratch / name, content)) continue;
    throw Failure({.code = "temp-dir",
                   .summary = "cannot write to the temporary folder " + plan.scratch.string(),
                   .help = {"free some space there"}});
  }
}

}  // namespace

os::ExitStatus act_as_nvcc(const Machine& machine, const Words& arguments) try {
  if (!has(Words{"", "0", "false"}, to_lower(machine.environment().get("NVCCW_DISABLE")))) {
    run_untouched(machine, arguments);
  }
  Situation situation = gather_situation(machine, arguments);
  const os::TempFolderClaim claim(situation.temp.usable);
  situation.temp.contested = claim.contested();
  Plan plan = make_plan(situation);
  const os::Command command{plan.program, std::move(plan.argv),
                            machine.environment().with(plan.environment)};
  // PyCUDA's cache knows of the compiler only what --version prints.
  const std::string settings =
      situation.invocation.last("version") == nullptr ? "" : settings_digest(situation.profile);
  if (situation.invocation.phase() == Phase::query && settings.empty())
    os::replace_process(command);

  std::optional<os::ScratchFolder> scratch;
  if (!plan.scratch.empty()) scratch.emplace(plan.scratch);
  fill_scratch(plan);
  if (!plan.notice.empty() && os::is_terminal(os::Stream::error)) os::print_error(plan.notice);
  FailureReporter reporter(machine, situation);
  const os::ExitStatus status = os::run_attached(command, reporter);
  os::print_error(reporter.conclude(status));
  if (status.ok() && !settings.empty()) os::print("nvccw settings " + settings + "\n");
  return status;
} catch (const os::Interrupted& interrupted) {
  return status_of_stopped_nvcc(interrupted.signal);
}

}  // namespace nvccw
