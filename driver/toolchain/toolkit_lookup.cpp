#include "driver/toolchain/toolkit_lookup.hpp"
#include <fmt/format.h>
#include <algorithm>
#include "driver/command/architecture.hpp"
#include "driver/machine/toolkit_search.hpp"
#include "driver/os/files.hpp"
#include "driver/toolchain/resolver.hpp"
#include "shims/toolkit_view.hpp"

namespace nvccw {
namespace {

bool builds_all(const Toolkit& toolkit, const Words& architectures) {
  return std::ranges::all_of(architectures, [&](const auto& name) { return toolkit.builds(name); });
}

std::vector<Architecture> architectures_to_build(const Invocation& invocation,
                                                 const Profile& profile) {
  const std::vector<TargetGroup> groups = target_groups(invocation);
  if (groups.empty()) return profile.arch.named;

  std::vector<Architecture> named;
  for (const auto& target : targets_of(groups)) append(named, {target.source, target.code});
  return named;
}

std::optional<ToolkitLookup> first_toolkit(const Machine& machine,
                                           const std::vector<FoundNvcc>& candidates,
                                           Words& rejected) {
  for (const auto& found : candidates) {
    ToolkitInspection inspection = inspect_toolkit(machine, found);
    if (!inspection.toolkit) {
      rejected.push_back(fmt::format("{} {}", found.program.string(), inspection.problem));
      continue;
    }

    ToolkitLookup lookup{.toolkit = *std::move(inspection.toolkit),
                         .facade = facade_of(found.program)};
    for (const auto& why : rejected) lookup.reasons.push_back({"toolkit", "passed over: " + why});
    lookup.reasons.push_back(
        {"toolkit", fmt::format("{}, the first found, from {}", lookup.toolkit.describe(),
                                lookup.facade.empty() ? found.origin : "activation")});
    return lookup;
  }
  return {};
}

std::vector<FoundNvcc> callers_nvccs(const Machine& machine, const fs::path& called) {
  if (called.empty()) return nvccs_in_path(machine);

  // What was called may be no toolkit, but a link or a script that leads to nvccw.
  std::vector<FoundNvcc> found{{called, "the caller", true}};
  if (facade_of(called).empty()) append(found, nvccs_in_path(machine));
  return found;
}

// A build that takes its nvcc from PATH follows the profile as any shell does. One that names it
// has most likely taken that toolkit's libraries too.
bool is_named_by_path(const Machine& machine, const fs::path& called,
                      const ToolkitLookup& unnamed) {
  if (called.empty() || !unnamed.facade.empty()) return !called.empty();

  const std::vector<FoundNvcc> in_path = nvccs_in_path(machine);
  return !unnamed.toolkit.nvcc.empty() &&
         (in_path.empty() || !os::is_same_file(in_path.front().program, called)) &&
         !os::is_same_file(called, machine.state.self);
}

ToolkitLookup first_toolkit(const Machine& machine, const fs::path& called) {
  Words rejected;
  auto found = first_toolkit(machine, callers_nvccs(machine, called), rejected);
  if (!found) found = first_toolkit(machine, nvccs_in_known_places(machine), rejected);
  if (found) return *std::move(found);

  rejected.emplace_back(
      "looked in PATH, CUDA_HOME and its kin, conda, Python's wheels and the usual folders");
  throw Failure({.code = "no-toolkit",
                 .summary = "no CUDA toolkit was found",
                 .notes = rejected,
                 .help = {{"install one without root", "nvccw fix"},
                          {"or, if one is installed, set CUDA_HOME to its folder"}}});
}

Toolkit toolkit_at(const Machine& machine, const Profile& profile) {
  const fs::path program = nvcc_under(profile.toolkit.path);
  auto found = program.empty() ? ToolkitInspection{.problem = "holds no nvcc"}
                               : inspect_toolkit(machine, {program, "profile"});
  if (found.toolkit) return *std::move(found.toolkit);

  Finding finding{.code = "toolkit-not-installed",
                  .summary = fmt::format("{}: {} {}", profile.origin(Key::toolkit),
                                         profile.toolkit.path.string(), found.problem),
                  .help = {{"name a toolkit that is installed; to see them", "nvccw list"}}};
  for (const Toolkit& toolkit : find_toolkits(machine))
    finding.notes.push_back("found " + toolkit.describe());
  throw Failure(finding);
}

ToolkitLookup named_toolkit(const Machine& machine, const Profile& profile,
                            const fs::path& called) {
  std::vector<FoundNvcc> candidates = callers_nvccs(machine, called);
  std::erase_if(candidates,
                [](const FoundNvcc& found) { return is_facade_without_toolkit(found.program); });
  Words rejected;
  const ToolkitLookup unnamed =
      first_toolkit(machine, candidates, rejected).value_or(ToolkitLookup{});

  ToolkitLookup lookup;
  if (!profile.toolkit.path.empty()) {
    lookup.toolkit = toolkit_at(machine, profile);
  } else if (profile.toolkit.name != newest_release &&
             unnamed.toolkit.version.starts_with(Version::parse(profile.toolkit.name))) {
    lookup.toolkit = unnamed.toolkit;
  } else {
    lookup.toolkit = toolkit_of_named_release(find_toolkits(machine), profile);
  }
  lookup.reasons = {{"toolkit", fmt::format("{}, named by {}", lookup.toolkit.describe(),
                                            profile.origin(Key::toolkit))}};

  if (os::is_same_file(lookup.toolkit.program(), unnamed.toolkit.program())) {
    lookup.facade = unnamed.facade;
  } else if (lookup.toolkit.version.release() != unnamed.toolkit.version.release()) {
    lookup.displaced_facade = unnamed.facade;
    if (is_named_by_path(machine, called, unnamed)) lookup.displaced_nvcc = called;
  }
  return lookup;
}

}  // namespace

Toolkit toolkit_of_named_release(const std::vector<Toolkit>& installed, const Profile& profile) {
  const std::string& release = profile.toolkit.name;
  Finding finding{
      .code = "toolkit-not-installed",
      .summary = fmt::format("{}: CUDA {} is not installed", profile.origin(Key::toolkit), release),
      .help = {{"install it without root", "nvccw fix --toolkit " + release}}};

  if (release == newest_release && !installed.empty())
    return std::ranges::max(installed, {}, &Toolkit::version);

  for (const Toolkit& toolkit : installed) {
    if (toolkit.version.starts_with(Version::parse(release))) return toolkit;
    finding.notes.push_back("found " + toolkit.describe());
  }

  if (!installed.empty())
    finding.help.push_back(
        {fmt::format("or set toolkit = \"{}\"", installed.front().version.release().text())});
  throw Failure(finding);
}

Words architectures_for_another_toolkit(const Invocation& invocation, const Toolkit& toolkit,
                                        const Profile& profile) {
  const Phase phase = invocation.phase();
  const bool stands_alone =
      (phase == Phase::text || phase == Phase::device_code) && !invocation.is_relocatable();
  if (!stands_alone || !profile.toolkit.empty() || !profile.allows(Repair::other_toolkit))
    return {};

  Words names;
  for (const Architecture& architecture : architectures_to_build(invocation, profile)) {
    const auto is_mapped = [&](const MappedArchitecture& pair) {
      return pair.from.as(architecture.kind) == architecture;
    };
    if (std::ranges::none_of(profile.arch_map, is_mapped)) add_once(names, architecture.text());
  }
  return toolkit.architectures.empty() || builds_all(toolkit, names) ? Words{} : names;
}

std::optional<Toolkit> toolkit_that_builds(std::vector<Toolkit> installed,
                                           const Words& architectures, const Version& driver) {
  std::erase_if(installed,
                [&](const Toolkit& toolkit) { return !builds_all(toolkit, architectures); });
  if (installed.empty()) return {};

  // The code may be for another machine, so a toolkit that does not suit this one is better than
  // none.
  return resolve_toolkit({.installed = installed, .gpus = {.cuda = driver}})
      .toolkit.value_or(installed.front());
}

ToolkitLookup look_up_toolkit(const Machine& machine, const Profile& profile,
                              const fs::path& called) {
  const Words key{called.string(), profile.toolkit.text(), profile.origin(Key::toolkit),
                  machine.environment().get("PATH")};
  return machine.cache.remember("toolkit", key, [&] {
    return profile.toolkit.empty() ? first_toolkit(machine, called)
                                   : named_toolkit(machine, profile, called);
  });
}

fs::path called_facade_nvcc(const os::ProcessState& state) {
  const fs::path called = state.arguments.empty() ? "" : state.arguments.front();
  if (!called.has_parent_path()) return {};

  const fs::path facade = facade_of(state.working_folder / called);
  return facade.empty() ? facade : nvcc_in_view(facade);
}

}  // namespace nvccw
