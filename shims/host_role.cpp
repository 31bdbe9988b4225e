#include "shims/host_role.hpp"

#include "driver/explain/host_finding.hpp"

#include "driver/resolve/substitutes.hpp"
#include "driver/resolve/toolchain.hpp"
#include "shims/dispatcher.hpp"

namespace nvccw {
namespace {

[[noreturn]] void become(Words command, const Words& arguments,
                         const os::Environment& environment) {
  append(command, arguments);
  os::replace_process({command.front(), command, environment});
}

}  // namespace

void dispatch_if_bound(const os::ProcessState& state, const Words& arguments) {
  const HostCommands commands = read_dispatcher(state.arguments.front());
  const Words& command = host_command_links(arguments) ? commands.link : commands.compile;
  if (!command.empty()) become(command, arguments, state.environment);
}

void act_as_host(const Machine& machine, const fs::path& nvcc, const Words& arguments) {
  Profile profile = load_profile(machine.state);
  if (!nvcc.empty()) profile.settings.erase("toolkit");
  // nvcc's first call has no flags, and later ones add -std: one choice has to serve them all.
  const Toolchain toolchain = resolve_toolchain(machine, profile, {.first_lead = nvcc});
  const HostChoice& host = toolchain.host;
  const Candidate* chosen = host.chosen();
  if (chosen == nullptr)
    throw Failure(no_host_finding(toolchain, profile, Distribution::of_this_machine()));
  const HostCompiler& compiler = chosen->compiler;
  const os::Environment environment = machine.environment().with(compiler.environment);
  if (host_command_links(arguments) && !host.linker.empty()) {
    become({host.linker.string()}, arguments, environment);
  }
  Words command{cxx_driver_for(compiler.program).string()};
  append(command, own_host_flags(compiler));
  // The caller's own -std comes later, and wins.
  for (const auto& flag : compiler.nvcc_flags) {
    if (flag.starts_with("-std=c++") && !has(arguments, "c")) {
      command.push_back("-std=gnu" + flag.substr(6));
    }
  }
  if (!host.overlay.empty()) append(command, {"-isystem", host.overlay.string()});
  become(command, arguments, environment);
}

}  // namespace nvccw
