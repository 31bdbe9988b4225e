#include "shims/host_role.hpp"

#include <fmt/format.h>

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

// nvcc's first call has no flags, and later ones add -std: one choice has to serve them all.
Toolchain toolchain_for_host(const Machine& machine, const fs::path& nvcc) {
  Profile profile = load_profile(machine.state);
  if (!nvcc.empty()) profile.settings.erase("toolkit");
  return resolve_toolchain(machine, profile, {.first_lead = nvcc});
}

[[noreturn]] void fail_without_host(const Toolchain& toolchain) {
  Finding finding{
      .code = "no-host-compiler",
      .summary = toolchain.toolkit.name() + " cannot use any C++ compiler on this machine",
      .help = {"nvccw doctor names the package to install", "or, without root: nvccw fix"}};
  for (const auto& [compiler, standing, why, names, architecture] : toolchain.host.candidates) {
    finding.notes.push_back(
        fmt::format("{} ({}): {}", compiler.program.string(), compiler.name(), why));
  }
  throw Failure(finding);
}

}  // namespace

void dispatch_if_bound(const os::ProcessState& state, const Words& arguments) {
  const HostCommands commands = read_dispatcher(state.arguments.front());
  const Words& command = host_command_links(arguments) ? commands.link : commands.compile;
  if (!command.empty()) become(command, arguments, state.environment);
}

void act_as_host(const Machine& machine, const fs::path& nvcc, const Words& arguments) {
  const Toolchain toolchain = toolchain_for_host(machine, nvcc);
  const HostChoice& host = toolchain.host;
  const Candidate* chosen = host.chosen();
  if (chosen == nullptr) fail_without_host(toolchain);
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
