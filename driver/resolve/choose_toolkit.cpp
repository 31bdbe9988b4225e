#include "driver/resolve/choose_toolkit.hpp"

#include <fmt/format.h>

#include "config/values.hpp"
#include "driver/machine/places.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "shims/toolkit_view.hpp"

namespace nvccw {
namespace {

std::string describe_toolkit(const Toolkit& toolkit) {
  return fmt::format("{} at {}", toolkit.name(), toolkit.nvcc.string());
}

[[noreturn]] void fail_without_toolkit(const Words& rejected) {
  Finding finding{.code = "no-toolkit", .summary = "no CUDA toolkit was found", .notes = rejected};
  finding.notes.emplace_back(
      "looked in PATH, CUDA_HOME and its kin, conda, Python's wheels and the usual folders");
  finding.help = {"nvccw fix", "or, if one is installed, set CUDA_HOME to its folder"};
  throw Failure(finding);
}

// The nvcc that would have run without nvccw, or else the first in the usual places.
Toolkit usual_toolkit(const Machine& machine, const Request& request, Toolchain& toolchain) {
  std::vector<ToolkitLead> leads = find_toolkit_leads(machine);
  if (!request.first_lead.empty()) leads.insert(leads.begin(), {request.first_lead, "the caller"});
  Words rejected;
  for (const auto& lead : leads) {
    ToolkitInspection found = inspect_toolkit(machine, lead);
    if (!found.toolkit) {
      rejected.push_back(fmt::format("{} {}", lead.program.string(), found.problem));
      toolchain.reasons.push_back({"toolkit", "passed over: " + rejected.back()});
      continue;
    }
    toolchain.watched.push_back(lead.program);
    toolchain.facade = facade_of(lead.program);
    toolchain.reasons.push_back(
        {"toolkit", fmt::format("{}, the first found, from {}", describe_toolkit(*found.toolkit),
                                toolchain.facade.empty() ? lead.origin : "the active facade")});
    if (toolchain.facade.empty() && !os::link_target(lead.program).empty() &&
        found.toolkit->nvcc != lead.program) {
      toolchain.reasons.push_back({"toolkit", lead.program.string() + " is a link to it"});
    }
    return *std::move(found.toolkit);
  }
  fail_without_toolkit(rejected);
}

Toolkit named_toolkit(const Machine& machine, const Profile& profile) {
  const std::string name = profile.text("toolkit");
  Finding finding{.code = "toolkit-not-installed"};
  if (is_path_value(name)) {
    const fs::path program = nvcc_under(name);
    auto found = program.empty() ? ToolkitInspection{.problem = "holds no nvcc"}
                                 : inspect_toolkit(machine, {program, "profile"});
    if (found.toolkit) return *std::move(found.toolkit);
    finding.summary = fmt::format("{}: {} {}", profile.origin("toolkit"), name, found.problem);
  } else {
    finding.summary = fmt::format("{}: CUDA {} is not installed", profile.origin("toolkit"), name);
    finding.help = {"nvccw fix"};
  }
  for (const Toolkit& toolkit : find_toolkits(machine)) {
    if (!is_path_value(name) && toolkit.version.starts_with(Version::parse(name))) return toolkit;
    if (finding.notes.empty()) {
      finding.help.push_back(fmt::format("{}set toolkit = \"{}\"",
                                         finding.help.empty() ? "" : "or ",
                                         toolkit.version.release().text()));
    }
    finding.notes.push_back("found " + describe_toolkit(toolkit));
  }
  throw Failure(finding);
}

bool targets_all(const Toolkit& toolkit, const Words& architectures) {
  return std::all_of(architectures.begin(), architectures.end(), [&](const auto& name) {
    return !contains(name, "_") || toolkit.architectures.empty() ||
           has(toolkit.architectures, name);
  });
}

std::optional<Toolkit> toolkit_for_architectures(const Machine& machine, const Words& names) {
  std::vector<Toolkit> toolkits = find_toolkits(machine);
  std::erase_if(toolkits, [&](const Toolkit& toolkit) { return !targets_all(toolkit, names); });
  const Version driver = find_gpus(machine).cuda;
  std::stable_partition(toolkits.begin(), toolkits.end(), [&](const Toolkit& toolkit) {
    return toolkit.missing.empty() && (driver.empty() || toolkit.version.part(0) <= driver.part(0));
  });
  return toolkits.empty() ? std::nullopt : std::optional(toolkits.front());
}

fs::path active_facade(const Machine& machine, const Request& request) {
  if (!request.first_lead.empty()) return facade_of(request.first_lead);
  return facade_of(os::find_program("nvcc", path_folders(machine)));
}

}  // namespace

Toolchain prepare_toolkit(const Machine& machine, const Profile& profile, Toolkit toolkit) {
  Toolchain toolchain{.program = toolkit.script.empty() ? toolkit.nvcc : toolkit.script};
  const bool needs_mending = !toolkit.misplaced.empty() && profile.allows_repair("layout");
  if (needs_mending) toolchain.reasons.push_back({"layout", join(toolkit.misplaced, "; ")});
  const std::string libdevice = profile.text("libdevice");
  if (!libdevice.empty()) {
    toolkit.parts.libdevice = libdevice;
    std::erase_if(toolkit.missing, [](const auto& part) { return part.name == "libdevice"; });
    toolchain.reasons.push_back({"profile", fmt::format("libdevice is in {} ({})", libdevice,
                                                        profile.origin("libdevice"))});
  }
  if (needs_mending || !libdevice.empty()) {
    toolchain.program = publish_mended_layout(machine, toolkit);
  }
  toolchain.toolkit = std::move(toolkit);
  return toolchain;
}

Toolchain choose_toolkit(const Machine& machine, const Profile& profile, const Request& request) {
  Toolchain search;
  Toolkit toolkit;
  if (profile.text("toolkit").empty()) {
    toolkit = usual_toolkit(machine, request, search);
  } else {
    toolkit = named_toolkit(machine, profile);
    search.facade = active_facade(machine, request);
    search.reasons.push_back({"toolkit", fmt::format("{}, named by {}", describe_toolkit(toolkit),
                                                     profile.origin("toolkit"))});
  }
  if (!targets_all(toolkit, request.architectures)) {
    search.is_provisional = true;
    if (auto other = toolkit_for_architectures(machine, request.architectures)) {
      search.reasons.push_back(
          {"other-toolkit",
           fmt::format("{} cannot build for {}; {} can", toolkit.name(),
                       join(request.architectures, ", "), describe_toolkit(*other))});
      append(search.watched, watched_files(toolkit));
      search.facade.clear();
      search.is_provisional = false;
      toolkit = *std::move(other);
    }
  }
  Toolchain toolchain = prepare_toolkit(machine, profile, std::move(toolkit));
  toolchain.reasons.insert(toolchain.reasons.begin(), search.reasons.begin(), search.reasons.end());
  toolchain.watched = search.watched;
  toolchain.is_provisional = search.is_provisional;
  if (search.facade.empty()) return toolchain;
  // Made afresh, so that its nvcc.profile agrees with the toolkit and the profile of today.
  toolchain.facade = publish_facade(machine, toolchain.toolkit);
  if (os::read_file(search.facade / facade_record) !=
      os::read_file(toolchain.facade / facade_record)) {
    toolchain.displaced_facade = search.facade;
  }
  return toolchain;
}

}  // namespace nvccw
