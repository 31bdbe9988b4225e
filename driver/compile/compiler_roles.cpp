#include "driver/compile/roles.hpp"

#include "config/profile/load_profile.hpp"
#include "driver/command/probe.hpp"
#include "driver/compile/attempts.hpp"
#include "driver/compile/caller.hpp"
#include "driver/compile/toolkit_paths.hpp"
#include "driver/machine/toolkit_search.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/locks.hpp"
#include "driver/speed/caches/cache_choice.hpp"
#include "driver/toolchain/toolkit_lookup.hpp"

namespace nvccw {
namespace {

// Runs what the build had started, as if nvccw were not there.
[[noreturn]] void become_callers(const Machine& machine, const Caller& caller, Words arguments) {
  if (!caller.launcher.empty()) arguments.insert(arguments.begin(), caller.program.string());
  os::replace_process(os::command_for(caller.launcher.empty() ? caller.program : caller.launcher,
                                      arguments, machine.environment()));
}

Caller without_masquerade(const Machine& machine, const Caller& caller) {
  const auto masquerade = masquerade_of(caller.program, machine.environment());
  if (!masquerade) return caller;
  return {masquerade->nvcc, caller.launcher.empty() ? masquerade->launcher : caller.launcher};
}

// It starts no probe and keeps nothing, since that may be what has failed.
[[noreturn]] void run_untouched_after(const Finding& fault, const Machine& machine,
                                      const Words& arguments) {
  std::vector<FoundNvcc> candidates = nvccs_in_path(machine);
  if (const fs::path called = called_facade_nvcc(machine.state); !called.empty())
    candidates = {{called}};
  if (candidates.empty()) candidates = nvccs_in_known_places(machine);

  // A script or a copy that leads back here ends the search, instead of going round again.
  constexpr std::string_view mark = "NVCCW_AFTER_FAULT";
  for (const auto& found : candidates) {
    const FollowedNvcc followed = follow_nvcc(machine, found.program);
    if (!followed.problem.empty() || !machine.environment().get(mark).empty()) continue;

    os::replace_process(os::command_for(followed.program, arguments,
                                        machine.environment().with({{std::string(mark), "1"}})));
  }
  throw Failure(fault);
}

// PyCUDA's cache knows of the compiler only what --version prints.
os::ExitStatus answer_query(const Machine& machine, const Call& call) {
  const os::Command command = call.plan().command(machine.environment());

  // only_arch leaves a compile for one architecture as it is, and --fast sets it for any build.
  Profile profile = call.situation().profile;
  profile.written.erase(Key::only_arch);
  const std::string settings = profile.output_digest();
  if (call.situation().invocation.last("version") == nullptr || settings.empty())
    os::replace_process(command);

  os::PassThrough output;
  const os::ExitStatus status = os::run_attached(command, output);
  if (status.ok()) os::print("nvccw settings " + settings + "\n");
  return status;
}

os::ExitStatus compile(const Machine& machine, const Words& arguments, const Caller& started,
                       CompileRecord& record, bool& has_settings) {
  Caller caller = without_masquerade(machine, started);
  if (started.program.empty()) caller.program = called_facade_nvcc(machine.state);
  const fs::path& called = caller.program;

  if (is_disabled(machine.environment())) {
    if (!started.program.empty()) become_callers(machine, started, arguments);
    const Toolkit toolkit = look_up_toolkit(machine, {}, called).toolkit;
    become_callers(machine, {toolkit.link.empty() ? toolkit.program() : toolkit.link}, arguments);
  }

  Profile profile = profile_for_call(machine.state, arguments);
  has_settings = !profile.output_digest().empty() || !profile.toolkit.empty();
  Call call(machine, arguments, std::move(profile), caller);
  if (call.situation().invocation.phase() == Phase::query) {
    record.answer(call.situation());
    return answer_query(machine, call);
  }

  for (const Finding& warning : call.situation().profile.warnings)
    os::print_error(render(warning, "warning"));
  if (!called.empty() && is_left_behind(machine, facade_of(called))) {
    os::print_error(
        render({.code = "stale-activation",
                .summary = "this build takes " + call.situation().toolkit.name() +
                           ", whose folder has left PATH since nvccw was activated",
                .help = {{"to follow PATH, run this after changing it", "eval \"$(nvccw env)\""}}},
               "warning"));
  }

  const os::TempFolderClaim claim(call.situation().temp.usable);
  call.set_temp_contested(claim.contested());
  record.start(call.situation());
  return run_attempts(machine, call, record);
}

// A probe gets them too, since its answer must hold for the compiles that follow.
Words with_chosen_headers(const Words& given, const RoundSettings& round,
                          const os::Environment& environment) {
  if (round.toolkit.facade.empty()) return given;

  Words arguments = with_chosen_toolkit(given, round.toolkit, environment);
  const PortTarget target = port_target(parse_invocation(Tool::gnu, arguments), environment);

  // CMake takes the folders that -v lists for the compiler's own, and never names those again.
  if (target.languages.empty() || target.has_flag({"-v"})) return arguments;

  const Words flags = flags_for_chosen_headers(target.headers.folders, round);
  arguments.insert(arguments.begin(), flags.begin(), flags.end());
  return arguments;
}

// Nothing where nvccw has nothing to add, and the compiler has not run.
std::optional<os::ExitStatus> compile_for_host(const Machine& machine, const Words& arguments,
                                               const Caller& caller, const RoundSettings& round) {
  Profile profile = load_profile(machine.state);
  if (round.ports.empty() && profile.launcher.empty() && !round.takes_timings && !round.is_fast &&
      (round.defers_messages || !is_for_torch_extension(arguments)))
    return {};

  Call call(machine, arguments, std::move(profile), caller, Tool::gnu);
  if (call.situation().is_probe || reads_a_stream(call.situation().invocation)) return {};

  CompileRecord record(machine, arguments);
  record.start(call.situation());
  return run_attempts(machine, call, record);
}

}  // namespace

os::ExitStatus act_as_nvcc(const Machine& machine, const Words& arguments, const Caller& caller) {
  CompileRecord record(machine, arguments);
  bool has_settings = false;
  Finding fault;
  try {
    return compile(machine, arguments, caller, record, has_settings);
  } catch (const os::Interrupted& interrupted) {
    return os::status_of_stopped_nvcc(interrupted.signal);
  } catch (const OwnFault& own) {
    fault = own.finding();
  } catch (const Failure& failure) {
    Journal(machine.environment()).refuse(failure.finding());
    throw;
  } catch (const std::exception& error) {
    fault = {.code = "internal-error", .summary = error.what()};
  }

  // A fault of nvccw's own must not fail a compile that works without it.
  if (has_settings) {
    fault.notes.emplace_back("nvcc runs untouched, without the profile's settings");
    os::print_error(render(fault, "warning"));
  }
  if (!caller.program.empty()) become_callers(machine, caller, arguments);
  run_untouched_after(fault, machine, arguments);
}

os::ExitStatus act_as_compiler(const Machine& machine, const Words& given, const Caller& caller) {
  const os::Environment& environment = machine.environment();
  Words arguments = given;
  if (!is_disabled(environment)) {
    const RoundSettings round = Journal(environment).settings();
    arguments = with_chosen_headers(given, round, environment);
    try {
      if (const auto status = compile_for_host(machine, arguments, caller, round)) return *status;
    } catch (const Failure& failure) {
      // A fault of nvccw's own must not fail a compile that works without it.
      os::print_error(render(failure.finding(), "warning"));
    }
  }
  if (!caller.launcher.empty()) become_callers(machine, caller, arguments);

  // A compiler takes its language, and a cache the compiler, from the name that it is started by.
  arguments.insert(arguments.begin(), machine.state.arguments.front());
  os::replace_process({caller.program, arguments, environment});
}

}  // namespace nvccw
