#include "driver/explain/host_finding.hpp"

#include <fmt/format.h>

#include "driver/os/platform.hpp"

namespace nvccw {
namespace {

constexpr size_t candidates_shown = 10;

std::string no_host_code(const HostChoice& choice, std::string_view seen) {
  for (const auto& candidate : choice.candidates) {
    if (candidate.standing == Standing::too_new) return "host-too-new";
    if (candidate.standing == Standing::too_old) return "host-too-old";
    if (candidate.standing != Standing::broken)
      return std::string(seen.empty() ? "host-unusable" : seen);
  }
  return os::is_windows ? "cl-not-in-path" : "host-missing";
}

std::string msvc_label(int msc_version) {
  return fmt::format("{} (cl {}.{:02})", visual_studio_name(msc_version), msc_version / 100,
                     msc_version % 100);
}

std::string accepted_hosts(const HostLimits& limits) {
  if (os::is_windows) {
    const auto range = limits.range("msvc");
    return range ? msvc_label(range->oldest) + " to " + msvc_label(range->newest) : "";
  }
  Words families;
  for (const std::string family : {"gcc", "clang"}) {
    if (const auto range = limits.range(family)) {
      families.push_back(fmt::format("{} up to {}", family, range->newest));
    }
  }
  return join(families, " and ");
}

std::optional<int> gate_version(const HostCompiler& compiler) {
  if (compiler.family == "gcc") return compiler.version.part(0);
  const auto msc = compiler.macros.find("_MSC_VER");
  if (msc == compiler.macros.end()) return {};
  return static_cast<int>(msc->second);
}

std::string candidate_note(const Candidate& candidate) {
  const HostCompiler& compiler = candidate.compiler;
  if (compiler.family.empty()) return compiler.program.string() + ": " + candidate.why;
  std::string name = compiler.name();
  if (const auto version = gate_version(compiler); version && compiler.family == "msvc") {
    name = visual_studio_name(*version) + ", " + name;
  }
  // The first note has the limits of gcc and clang; MSVC has further gates.
  const bool is_plain = candidate.standing == Standing::too_new && !os::is_windows;
  return fmt::format("found {} ({}): {}", compiler.program.string(), name,
                     is_plain ? "too new" : candidate.why);
}

Words host_install_help(const Toolchain& toolchain, const Distribution& system) {
  const auto wanted = wanted_host_versions(toolchain);
  if (os::is_windows) return msvc_install_help(wanted);
  const std::string command = gcc_install_command(system, wanted);
  if (command.empty()) return {"install one that it accepts, without root: nvccw fix"};
  return {command, "or, without root: nvccw fix"};
}

}  // namespace

std::optional<VersionRange> wanted_host_versions(const Toolchain& toolchain) {
  auto range = HostLimits(toolchain.toolkit).range(os::is_windows ? "msvc" : "gcc");
  if (!range) return {};
  for (const auto& candidate : toolchain.host.candidates) {
    const auto version = gate_version(candidate.compiler);
    const bool failed =
        candidate.standing == Standing::too_new || candidate.standing == Standing::failed_compile;
    if (failed && version && *version > range->oldest) {
      range->newest = std::min(range->newest, *version - 1);
    }
  }
  return range;
}

Finding no_host_finding(const Toolchain& toolchain, const Profile& profile,
                        const Distribution& system, std::string_view code) {
  const auto& candidates = toolchain.host.candidates;
  const std::string toolkit = toolchain.toolkit.name();
  Finding finding{.code = no_host_code(toolchain.host, code),
                  .summary = toolkit + " cannot use any C++ compiler on this machine"};
  if (const std::string accepted = accepted_hosts(HostLimits(toolchain.toolkit));
      !accepted.empty()) {
    finding.notes.push_back("it accepts " + accepted);
  }
  for (size_t index = 0; index < std::min(candidates.size(), candidates_shown); ++index) {
    finding.notes.push_back(candidate_note(candidates[index]));
  }
  if (candidates.size() > candidates_shown) {
    finding.notes.push_back(
        fmt::format("and {} more: nvccw doctor", candidates.size() - candidates_shown));
  }
  if (!profile.text("host").empty()) {
    finding.summary =
        fmt::format("{} cannot use {}, which the profile names", toolkit, profile.text("host"));
    finding.help = {"remove that setting (" + profile.origin("host") +
                    "), and nvccw chooses a compiler"};
  } else if (profile.flag("strict") && candidates.size() == 1) {
    finding.summary = toolkit + " cannot use the compiler that the command names";
    finding.help = {"name another, or remove strict (" + profile.origin("strict") +
                    "), and nvccw chooses one"};
  } else {
    finding.help = host_install_help(toolchain, system);
  }
  return finding;
}

}  // namespace nvccw
