#include "driver/repairs/plan/plan.hpp"

#include <array>

#include "driver/diagnose/catalogue.hpp"
#include "driver/repairs/plan/architectures.hpp"
#include "driver/repairs/plan/settings.hpp"
#include "driver/repairs/ports/cl_variable.hpp"
#include "driver/repairs/ports/ported_architectures.hpp"
#include "driver/repairs/table.hpp"

namespace nvccw {
namespace {

constexpr auto repair_rows = std::to_array<RepairRow>({
// NOLINTNEXTLINE(bugprone-macro-parentheses): the scopes are members' initialisers
#define NVCCW_REPAIR(identifier, name, summary, scopes) {.repair = Repair::identifier, scopes},
#define ON_COMMAND(when, function) .trigger = Trigger::when, .edit = (function),
#define ON_TOOLCHAIN(when, function) ON_COMMAND(when, function).precedes_settings = true,
#define ON_BUILD(function) .prepare = (function),
#define SAYS(text) .phrase = (text),
#define NEEDS_TOOLKIT .needs_toolkit = true,
#define QUIET .is_quiet = true,
#include "driver/repairs/table.def"
});

bool is_called_for(Trigger trigger, const Situation& situation) {
  switch (trigger) {
    case Trigger::addition:
      return situation.called_for.additions;
    case Trigger::machine_failed:
      return situation.called_for.command;
    case Trigger::command_failed:
      return situation.called_for.command && !situation.is_probe;
    case Trigger::host_chosen:
      return compiler_to_run(situation) != nullptr;
    case Trigger::always:
      break;
  }
  return true;
}

void apply_repairs(const Situation& situation, Draft& draft, bool precede_settings) {
  for (const RepairRow& row : repair_rows) {
    if (row.edit == nullptr || row.precedes_settings != precede_settings) continue;
    if (!is_called_for(row.trigger, situation) || !situation.profile.allows(row.repair)) continue;

    std::string reason = row.edit(situation, draft);
    if (reason.empty()) continue;

    draft.reasons.push_back({std::string(name_of(row.repair)), std::move(reason)});
    draft.has_additions = draft.has_additions || row.trigger == Trigger::addition;
  }
}

void apply_chosen_ports(const Situation& situation, Draft& draft) {
  if (!situation.ports) return;

  const auto& [target, choice, files] = *situation.ports;
  apply_ports(target, choice, draft);
  draft.before.insert(draft.before.begin(), files.begin(), files.end());
  take_ports_out_of_cl_variable(situation.environment, draft);

  if (const LostMeaning lost = meaning_lost_by_default(target, choice); lost.size() != 0)
    draft.warnings.push_back(finding_for("meaning-not-kept", {{"lost_meaning", lost.text()}}));
}

fs::path program_as_given(const Situation& situation) {
  if (!situation.started.program.empty()) return situation.started.program;
  return situation.toolkit.link.empty() ? situation.toolkit.program() : situation.toolkit.link;
}

Plan finish_as_started(const Situation& situation, Draft draft) {
  Plan plan = finish_plan(situation, std::move(draft));
  if (plan.argv.front() == situation.started.program.string())
    plan.argv.front() = situation.started.name;
  return plan;
}

}  // namespace

std::span<const RepairRow> repair_table() { return repair_rows; }

os::Command Plan::own_command(const os::Environment& inherited) const {
  return {program, argv, inherited.with(environment)};
}

os::Command Plan::command(const os::Environment& inherited) const {
  os::Command whole = own_command(inherited);
  if (launcher.empty()) return whole;

  whole.argv.front() = program.string();
  return os::command_for(launcher, whole.argv, whole.environment);
}

bool Plan::runs_the_same_as(const Plan& other) const {
  return program == other.program && argv == other.argv && environment == other.environment &&
         scratch_files == other.scratch_files && launcher == other.launcher;
}

Plan make_plan(const Situation& situation) {
  Draft draft{.program = program_as_given(situation), .reasons = situation.toolkit_reasons};
  if (situation.invocation.phase() == Phase::query)
    return finish_as_started(situation, std::move(draft));

  if (situation.invocation.tool != Tool::nvcc) {
    apply_chosen_ports(situation, draft);
    if (auto reason = supply_libraries_to_host_compiler(situation, draft); !reason.empty())
      draft.reasons.push_back({std::string(name_of(Repair::supplied_libraries)), reason});
    return finish_as_started(situation, std::move(draft));
  }

  draft.targets = target_groups(situation.invocation);
  append(draft.reasons, host_reasons(situation));
  apply_host_setting(situation, draft);
  apply_repairs(situation, draft, true);

  apply_settings(situation, draft);
  apply_architecture_settings(situation, draft);
  apply_chosen_ports(situation, draft);
  keep_only_local_code(situation, draft);
  apply_thread_setting(situation, draft);
  apply_repairs(situation, draft, false);
  return finish_as_started(situation, std::move(draft));
}

}  // namespace nvccw
