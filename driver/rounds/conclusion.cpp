#include "driver/rounds/conclusion.hpp"

#include "driver/activate/setup.hpp"
#include "driver/provision/noted_cures.hpp"
#include "driver/rounds/fast_mode.hpp"
#include "driver/rounds/own_toolkits.hpp"

namespace nvccw {

Achievement RunEnding::achievement_of(const Round& round, const Aftermath& after) const {
  if (!round.status.ok() || after.error) return Achievement::none;
  if (after.has_ignored_failure) return Achievement::finished;
  if (plan.command.has(Trait::records_nvcc) && round.made.empty()) return Achievement::configured;
  return plan.command.is_known || after.has_made_files ? Achievement::built : Achievement::finished;
}

void RunEnding::tell(const Round& round, int number, Aftermath& after,
                     std::vector<AsideFile> remade) const {
  const bool has_failed = after.has_failed || after.error;
  if (options.is_fast) voice.say("nvccw: " + fast_summary(round.journal) + "\n");
  if (!has_failed) append(remade, round.stale);
  voice.say(summary_of_stale_files(remade));

  const std::string changes =
      summary_of_changes(plan.changes, round.journal, number, achievement_of(round, after));
  voice.say(changes);
  if (after.error && !round.transcript.ends_with(render(*after.error)))
    voice.say(render(*after.error));
  if (has_failed && !after.error && round.is_unread && round.journal.empty()) {
    voice.say(
        "nvccw: the messages of a command that is no known build are not read on a terminal\n" +
        render(Helps{{"if it is a build, let nvccw read them and repair it",
                      agreed_command(plan.command, options)}}));
  }
  if (has_failed || !round.status.ok()) return;

  see_to_compiles_at_run_time(round, after);
  if (!changes.empty() && after.flaws.empty())
    voice.say(summary_of_results(plan, round, after.results));
  for (const Finding& change : after.silent_changes) voice.say(render(change, "warning"));
  warn(round, after.flaws);
}

void RunEnding::see_to_compiles_at_run_time(const Round& round, Aftermath& after) const try {
  const auto compiles_later = [](const PackageVerdict& installed) {
    return installed.package.compiles_at_run_time();
  };
  if (after.results.packages.empty() || !plan.profile.allows(Repair::python_setup)) return;

  const PythonInstaller installer(machine, plan.command);
  const std::optional<Torch>& torch = installer.python().torch;
  const Version own = own_release(machine, plan.command);
  const bool finds_nvcc = !own.empty() && (!torch || torch->cuda.part(0) == own.part(0));
  if (finds_nvcc || (torch && torch->cuda.empty()) || !installer.may_change_environment() ||
      cuda_choice(plan.command.words, machine.environment()) == CudaChoice::off)
    return;

  const auto found = std::ranges::find_if(after.results.packages, compiles_later);
  if (found == after.results.packages.end()) return;
  const std::string cause =
      found->package.name + " compiles at run time, and would find no nvcc that suits";
  if (options.is_agreed) {
    if (!is_set_up(installer.python())) voice.say("nvccw: " + cause + "\n");
    changer.prepare_python(round);
  } else if (!is_set_up(installer.python())) {
    after.flaws.push_back(
        {{.code = "no-toolkit",
          .summary = cause,
          .help = {{"show it one, installed if need be", agreed_command(plan.command, options)}}}});
  }
} catch (const Failure& failure) {
  after.flaws.push_back({failure.finding()});
}

void RunEnding::warn(const Round& round, const std::vector<Flaw>& flaws) const {
  for (const auto& name : project.trimmed_packages()) {
    voice.say(
        render({.code = "stale-file",
                .summary = name + " is still installed as --fast has built it, for this GPU alone",
                .help = {{"to build it for all GPUs, uninstall it first"}}},
               "warning"));
  }

  for (const Flaw& flaw : flaws) {
    const Finding& finding = flaw.finding;
    if (flaw.packages.empty()) note_cures(machine.state, {finding.cures, nvcc_that_failed(round)});

    // A compile under a program that lives on has given its cause itself.
    const bool is_told = contains(round.transcript, finding.summary + " [" + finding.code);
    if (!is_told || !finding.cures.empty()) voice.say(render(finding, "warning"));
  }
}

}  // namespace nvccw
