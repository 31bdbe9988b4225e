#include "driver/machine/msvc/msvc.hpp"

#include <boost/filesystem/operations.hpp>

#include "driver/machine/gnu_compilers.hpp"
#include "driver/machine/msvc/compilers.hpp"
#include "driver/machine/msvc/sdks.hpp"
#include "driver/os/files.hpp"
#include "driver/os/registry.hpp"

namespace nvccw {
namespace {

msvc::SystemView view_of(const Machine& machine) {
  return {machine.environment(), os::registry_value,
          [&machine](const fs::path& program, const Words& arguments) {
            os::Captured answer = machine.probe(program, arguments);
            return answer.status.ok() ? std::move(answer.text) : std::string();
          }};
}

// As nvcc reads -ccbin: a folder, a file, or a name to look for.
fs::path locate_cl(const Machine& machine, const std::string& name,
                   std::vector<fs::path> search_path) {
  const fs::path named = name.empty() ? "cl" : name;
  if (!named.has_parent_path()) {
    append(search_path, machine.environment().folders("PATH"));
    return os::find_program(named.string(), search_path);
  }
  const fs::path full = msvc::tidy_path(fs::absolute(named, machine.state.working_folder));
  return os::is_folder(full) ? os::find_program("cl", {full})
                             : os::find_program(full.filename().string(), {full.parent_path()});
}

}  // namespace

HostCompiler identify_msvc(const Machine& machine, const std::string& name,
                           const std::vector<fs::path>& search_path, const HostContext& context) {
  const fs::path program = locate_cl(machine, name, search_path);
  if (program.empty()) {
    return {.program = name.empty() ? "cl.exe" : name, .problem = std::string(host_is_absent)};
  }
  if (auto known = msvc::describe_program(view_of(machine), program, context.sdk)) return *known;
  const os::Captured banner = machine.probe(program, {});
  HostCompiler compiler = msvc::describe_by_banner(program, banner.text);
  if (banner.timed_out) compiler.problem = host_is_silent;
  if (contains(banner.text, probe_reply)) compiler.problem = host_is_nvccw;
  return compiler;
}

std::vector<HostCompiler> find_msvc_compilers(const Machine& machine, const HostContext& context) {
  return msvc::list_compilers(view_of(machine), context.sdk);
}

Words describe_windows_sdks(const Machine& machine) {
  Words lines;
  for (const auto& sdk : msvc::find_sdks(view_of(machine), msvc::target_named("x64"))) {
    lines.push_back(sdk.name + " in " + sdk.root.string() +
                    (sdk.has_windows() ? "" : " (only its C runtime)"));
  }
  return lines;
}

}  // namespace nvccw
