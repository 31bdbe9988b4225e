#include "driver/base/finding.hpp"
#include "driver/commands/dispatch.hpp"
#include "driver/compile/interception.hpp"
#include "driver/compile/roles.hpp"
#include "driver/compile/stale_inputs.hpp"
#include "driver/os/relatives.hpp"
#include "driver/rounds/files/mixed_objects.hpp"
#include "driver/rounds/files/tool_role.hpp"
#include "driver/speed/caches/ccache_store.hpp"
#include "driver/speed/lean/lean_compile.hpp"
#include "shims/dispatcher.hpp"

namespace nvccw {
namespace {

os::ExitStatus stand_in_for(const InterceptedCall& call, const os::ProcessState& state) {
  const Words arguments(state.arguments.begin() + 1, state.arguments.end());
  if (call.tool == InterceptedTool::linker) act_as_linker(state, call.caller);
  if (call.tool == InterceptedTool::copier) act_as_copier(state, call.caller);
  if (call.tool == InterceptedTool::build_tool) act_as_build_tool(state, call.caller);
  if (call.tool == InterceptedTool::toolkit_program)
    os::replace_process(os::command_for(call.caller.program, arguments, state.environment));
  if (call.tool == InterceptedTool::compiler && !call.caller.program.empty())
    return act_as_compiler(Machine(state), arguments, call.caller);
  return act_as_nvcc(Machine(state), arguments, call.caller);
}

// Chosen by the name under which the binary was started.
os::ExitStatus play_role(os::ProcessState state) {
  if (const auto call = leave_interception(state)) return stand_in_for(*call, state);

  const std::string name = to_lower(fs::path(state.arguments.front()).stem().string());
  const Words arguments(state.arguments.begin() + 1, state.arguments.end());

  if (name == entry_role_name) return make_cache_entry(state);
  if (name == lean_role_name) return act_as_cc1plus(state);
  if (name == linker_role_name) act_as_linker(state);
  if (name == host_role_name) dispatch_if_bound(state, arguments);

  if (!state.environment.get(probe_variable).empty() || has(arguments, probe_argument)) {
    os::print(std::string(probe_reply) + "\n");
    return {.code = 1};
  }
  if (name == host_role_name) act_as_host(state, os::calling_nvcc(), arguments);

  const Machine machine(state);
  if (name == "nvccw") {
    if (arguments.empty() || is_subcommand(arguments.front())) {
      return {.code = run_subcommand(machine, arguments)};
    }
    if (const auto nvcc = os::calling_nvcc()) act_as_host(state, nvcc, arguments);
  }

  refuse_mixed_objects(machine, arguments);
  return act_as_nvcc(machine, arguments);
}

os::ExitStatus run_program(int argc, char** argv) {
  try {
    return play_role(os::ProcessState::current(argc, argv));
  } catch (const os::Interrupted& interrupted) {
    return {.signal = interrupted.signal};
  } catch (const Failure& failure) {
    os::print_error(render(failure.finding()));
  } catch (const std::exception& error) {
    os::print_error(
        render({.code = "internal-error",
                .summary = error.what(),
                .help = {{"with NVCCW_DISABLE=1, nvccw runs the real nvcc untouched"}}}));
  }
  return {.code = 1};
}

}  // namespace
}  // namespace nvccw

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to report a failure gets this far
int main(int argc, char** argv) { nvccw::os::exit_like(nvccw::run_program(argc, argv)); }
