#include "driver/resolve/plan.hpp"

#include "driver/os/platform.hpp"
#include "driver/repairs/architectures.hpp"
#include "driver/repairs/repair.hpp"
#include "driver/resolve/inject.hpp"
#include "shims/toolkit_view.hpp"

namespace nvccw {
namespace {

// Callers put CUDA_HOME's headers and libraries on the command line.
void refuse_mixed_toolkits(const Situation& situation) {
  const std::string facade = situation.toolchain.displaced_facade.string();
  const auto& arguments = situation.invocation.arguments;
  if (facade.empty() || std::none_of(arguments.begin(), arguments.end(), [&](const auto& argument) {
        return contains(argument.words.back(), facade);
      })) {
    return;
  }
  throw Failure(
      {.code = "facade-differs",
       .summary = "the profile names " + situation.toolchain.toolkit.name() +
                  ", and the command uses files of the toolkit that was activated",
       .notes = {"named by " + situation.profile.origin("toolkit"), "activated: " + facade},
       .help = {"activate again in this folder with nvccw env, or build with nvccw run -- CMD"}});
}

// nvcc takes its folder from argv[0], and CMake takes the toolkit from what nvcc then prints.
// A facade's nvcc.profile serves this machine's target alone.
bool can_report_facade(const Situation& situation) {
  const Toolchain& toolchain = situation.toolchain;
  const auto& candidates = toolchain.host.candidates;
  return !toolchain.facade.empty() && !os::is_windows && toolchain.toolkit.script.empty() &&
         situation.invocation.last("target-directory") == nullptr &&
         (candidates.empty() ||
          candidates.front().compiler.target.starts_with(os::native_processor));
}

}  // namespace

Plan make_plan(const Situation& situation) {
  Draft draft{.reasons = situation.toolchain.reasons};
  if (situation.invocation.phase() != Phase::query) {
    refuse_mixed_toolkits(situation);
    inject_host(situation, draft);
    inject_settings(situation, draft);
    plan_architectures(situation, draft);
    for (const Repair& repair : all_repairs()) {
      if (repair.apply == nullptr || !situation.profile.allows_repair(repair.name)) continue;
      std::string reason = repair.apply(situation, draft);
      if (!reason.empty()) draft.reasons.push_back({std::string(repair.name), std::move(reason)});
    }
  }
  Plan plan = finish_plan(situation, std::move(draft));
  if (!situation.launcher.empty()) {
    plan.program = situation.launcher;
    plan.argv.insert(plan.argv.begin(), plan.program.string());
  } else if (can_report_facade(situation)) {
    plan.argv.front() = nvcc_in_view(situation.toolchain.facade).string();
  }
  return plan;
}

}  // namespace nvccw
