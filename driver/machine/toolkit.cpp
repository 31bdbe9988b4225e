#include "driver/machine/toolkit.hpp"

#include "driver/base/finding.hpp"
#include "driver/machine/part_kinds.hpp"
#include "driver/machine/toolkit_leads.hpp"
#include "driver/machine/toolkit_parts.hpp"
#include "driver/os/files.hpp"

namespace nvccw {
namespace {

void read_help(std::string_view help, Toolkit& toolkit) {
  const std::string_view architectures = between(help, "\n--gpu-architecture", "\n--");
  for (const auto& name : split(between(architectures, "Allowed values", "."), "', \t\r\n")) {
    if (contains(name, "_") || name == "native" || name.starts_with("all")) {
      toolkit.architectures.push_back(name);
    }
  }
  for (const auto& name : split(between(between(help, "\n--std ", "\n"), "{", "}"), "|c+")) {
    toolkit.dialects.push_back(leading_integer(name).value_or(0));
  }
  for (const auto& line : split_lines(help)) {
    const std::string_view brief = between(line, "(-", ")");
    if (line.starts_with("--") && !brief.empty()) toolkit.options.emplace_back(brief);
  }
}

// nvcc -v prints its own folder, also when a script has started it.
fs::path nvcc_behind_script(const Machine& machine, const fs::path& script) {
  const std::string steps = machine.probe(script, {"--dryrun", "-E", "probe.cu"}).text;
  const std::string folder(trim(between(steps, "#$ _HERE_=", "\n")));
  const fs::path nvcc = folder.empty() ? fs::path() : os::find_program("nvcc", {folder});
  return nvcc.empty() ? script : nvcc;
}

Cache::Entry<ToolkitInspection> examine_toolkit(const Machine& machine, const FollowedLead& lead) {
  const os::Captured banner =
      machine.probe(lead.program, {"--version", std::string(probe_argument)});
  const auto no_toolkit = [&](const char* problem, std::chrono::seconds lifetime) {
    return Cache::Entry<ToolkitInspection>{{.problem = problem}, lead.steps, lifetime};
  };
  if (contains(banner.text, probe_reply)) return no_toolkit("leads back to nvccw", keep_briefly);
  if (banner.timed_out) return no_toolkit("does not answer --version", do_not_keep);
  Toolkit toolkit{.nvcc = lead.program, .version = banner_version(banner.text)};
  if (toolkit.version.empty()) return no_toolkit("gives no CUDA version", do_not_keep);
  if (lead.is_script) {
    toolkit.script = lead.program;
    toolkit.nvcc = nvcc_behind_script(machine, lead.program);
  }
  const fs::path folder = toolkit.nvcc.parent_path();
  toolkit.root = folder.parent_path();
  read_help(machine.probe(lead.program, {"--help"}).text, toolkit);
  toolkit.settings = evaluate_nvcc_profile(os::read_file(folder / "nvcc.profile").value_or(""),
                                           folder, machine.environment());
  locate_parts(machine, toolkit);
  if (lead.is_script) {
    // It may tell nvcc of its parts in ways that cannot be seen from here.
    toolkit.misplaced.clear();
    toolkit.missing.clear();
  }
  auto watched = watched_files(toolkit);
  append(watched, lead.steps);
  return {{.toolkit = toolkit}, watched, toolkit.missing.empty() ? keep_for_good : do_not_keep};
}

}  // namespace

ToolkitInspection inspect_toolkit(const Machine& machine, const ToolkitLead& lead) {
  const FollowedLead followed = follow_lead(machine, lead.program);
  if (!followed.problem.empty()) return {.problem = followed.problem};
  Words key = machine.compiler_variables();
  append(key, {followed.program.string(), machine.environment().get("PATH")});
  ToolkitInspection answer =
      machine.cache.remember("toolkit", key, [&] { return examine_toolkit(machine, followed); });
  if (answer.toolkit) answer.toolkit->origin = lead.origin;
  return answer;
}

std::vector<Toolkit> find_toolkits(const Machine& machine) {
  std::vector<Toolkit> toolkits;
  for (const auto& lead : find_toolkit_leads(machine)) {
    try {
      auto found = inspect_toolkit(machine, lead).toolkit;
      if (found && std::none_of(toolkits.begin(), toolkits.end(), [&](const Toolkit& known) {
            return os::real_path(known.nvcc) == os::real_path(found->nvcc);
          })) {
        toolkits.push_back(*std::move(found));
      }
    } catch (const Failure&) {
      // A facade whose toolkit has gone is no toolkit.
      continue;
    }
  }
  return toolkits;
}

}  // namespace nvccw
