#include "driver/resolve/judge.hpp"

#include <fmt/format.h>

#include "driver/invocation/quoting.hpp"
#include "driver/machine/msvc/msvc.hpp"
#include "shims/overlay.hpp"

namespace nvccw {
namespace {

// nvcc's front end stops at 100 errors, so a trial may not name every clash.
constexpr int overlay_rounds = 3;

}  // namespace

Candidate Judge::screen(const HostCompiler& compiler) const {
  if (!compiler.problem.empty()) return {compiler, Standing::broken, compiler.problem};
  const Toolkit& toolkit = toolchain_.toolkit;
  if (!limits_.accepts(compiler)) {
    const auto range = limits_.range(compiler.family);
    const std::string what = compiler.family == "msvc" ? "_MSC_VER" : compiler.family;
    if (limits_.is_too_new(compiler) && range) {
      return {compiler, Standing::too_new,
              fmt::format("{} accepts {} up to {}", toolkit.name(), what, range->newest)};
    }
    return {compiler, Standing::too_old,
            fmt::format("the host_config.h of {} rejects it", toolkit.name())};
  }
  if (compiler.family == "msvc") {
    if (const auto objection = msvc_objection(compiler, toolkit)) {
      return {compiler, objection->too_new ? Standing::too_new : Standing::too_old, objection->why};
    }
  }
  return {compiler};
}

TrialSetup Judge::setup_for(const HostCompiler& compiler, const Spelling& spelling) const {
  TrialSetup setup{.nvcc = toolchain_.program,
                   .flags = request_.trial_flags,
                   .environment = compiler.environment,
                   .watched = watched_files(toolchain_.toolkit)};
  const std::string name = spelling.value_or(compiler.program.string());
  if (!name.empty()) setup.flags.push_back("-ccbin=" + name);
  // Old toolkits refuse an option that is given twice.
  if (compiler.family == "msvc" && !compiler.nvcc_flags.empty()) {
    std::erase_if(setup.flags, [](const std::string& flag) {
      return flag == "--use-local-env" || flag.starts_with("--cl-version");
    });
  }
  append(setup.flags, compiler.nvcc_flags);
  append(setup.watched, compiler.watched);
  append(setup.watched, {compiler.program, cxx_driver_for(compiler.program)});
  return setup;
}

Candidate Judge::compile(const HostCompiler& compiler, const Spelling& spelling) const {
  Candidate candidate{compiler};
  Verdict verdict = try_compile(machine_, setup_for(compiler, spelling));
  for (int round = 0; round < overlay_rounds && profile_.allows_repair("math-overlay"); ++round) {
    const size_t known = candidate.clashing_names.size();
    for (const auto& name : clashing_math_names(verdict.output)) {
      add_once(candidate.clashing_names, name);
    }
    if (candidate.clashing_names.size() == known) break;
    TrialSetup setup = setup_for(compiler, spelling);
    const fs::path overlay = publish_overlay(machine_.environment(), candidate.clashing_names);
    append(setup.flags, {"-isystem", as_list_item(overlay)});
    verdict = try_compile(machine_, setup);
  }
  candidate.default_architecture = verdict.default_architecture;
  candidate.why = verdict.evidence;
  candidate.standing = verdict.outcome == Outcome::passed   ? Standing::chosen
                       : verdict.outcome == Outcome::failed ? Standing::failed_compile
                                                            : Standing::no_verdict;
  return candidate;
}

Verdict Judge::link(const HostCompiler& compiler, const Spelling& spelling) const {
  return try_link(machine_, setup_for(compiler, spelling));
}

}  // namespace nvccw
