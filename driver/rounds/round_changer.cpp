#include "driver/rounds/round_changer.hpp"

#include <fmt/format.h>

#include "config/knowledge/package_tables.hpp"
#include "config/knowledge/python_tables.hpp"
#include "driver/activate/setup.hpp"
#include "driver/machine/cuda_libraries.hpp"
#include "driver/os/terminal.hpp"
#include "driver/provision/noted_cures.hpp"
#include "driver/provision/provide.hpp"
#include "driver/provision/python/portable_headers.hpp"
#include "driver/rounds/failed_compiles.hpp"
#include "driver/rounds/memory.hpp"
#include "driver/toolchain/toolchain.hpp"

namespace nvccw {
namespace {

std::string describe_steps(const PythonSteps& steps, const PythonEnvironment& python) {
  std::string text;
  for (const PythonStep& step : steps) {
    if (!step.purpose.empty()) text += "  " + without_secrets(step.purpose) + "\n";
  }
  return text.empty() ? text : "In " + python.prefix.string() + ", nvccw will\n" + text;
}

// A build may take an older ninja from the system.
Words lacking_build_tools(const PythonEnvironment& python, const os::Environment& environment) {
  Words tools = python_table().usual_build_tools;
  std::erase_if(tools, [&](const std::string& name) {
    return has_package(python.package_folders, name) ||
           (name == "ninja" && !os::find_command(name, environment).empty());
  });
  return tools;
}

}  // namespace

void Voice::say(const std::string& lines) {
  if (!lines.empty()) os::print_error((std::exchange(is_mid_line_, false) ? "\n" : "") + lines);
}

fs::path nvcc_that_failed(const Round& round) {
  fs::path nvcc;
  for (const JournalEntry& entry : round.journal) {
    if (entry.nvcc.empty()) continue;
    nvcc = entry.nvcc;
    if (entry.event == JournalEntry::Event::failed && !entry.is_probe) break;
  }
  return nvcc;
}

ToolkitQuestion RoundChanger::question_after(const Round& round) const {
  ToolkitQuestion question = toolkit_question(machine_, plan_.profile, plan_.command.words);

  std::optional<Toolkit> in_use = plan_.chooses_toolkit() ? plan_.toolkit : std::nullopt;
  if (const fs::path nvcc = nvcc_that_failed(round); !in_use && !nvcc.empty())
    in_use = inspect_toolkit(machine_, {nvcc, "the build"}).toolkit;
  if (in_use) question.put_first(with_details(machine_, *in_use));
  return question;
}

// A cure that is only offered has no round to prove it, so the failed compile does.
NextRound RoundChanger::choose_next_round(const Cures& cures, const Round& round) const {
  ToolkitQuestion question = question_after(round);
  const bool goes_on = !options_.is_once && plan_.is_build;

  while (true) {
    NextRound next = next_round(plan_.changes, cures, question, plan_.profile);
    if (goes_on || !next.moves_toolkit || !next.resolution || !next.resolution->toolkit ||
        !fails_alike_with(machine_, *next.resolution->toolkit, round.journal))
      return next;
    question.failed.push_back(next.resolution->toolkit->nvcc);
  }
}

Provision RoundChanger::provision_for(const NextRound& next) const {
  return {plan_.profile, next.resolution.value_or(Resolution{}),
          next.changes.cures.values(Repair::supplied_libraries), plan_.command.words};
}

// A compiler stops at the first missing header. So where there is a download anyway, the round gets
// all that NVIDIA's whole toolkit would have given this project, and what torch's headers include.
void RoundChanger::add_foreseen_libraries(NextRound& next, const Round& round) const {
  if (!next.resolution || !plan_.profile.allows(Repair::supplied_libraries) ||
      !plan_.profile.lock.file.empty())
    return;
  const bool downloads = needs_download(machine_, provision_for(next));

  Words libraries;
  if (next.moves_toolkit && !torch_of(machine_, plan_.command).empty())
    libraries = channel_table().torch_libraries;

  std::vector<ProjectSurvey> projects = round.surveys;
  if (downloads && projects.empty() && plan_.command.is_known &&
      !plan_.command.has(Trait::compiler) && !plan_.command.builds_elsewhere)
    projects.push_back(survey_project(plan_.command.source_folder));
  const Cures& cures = next.changes.cures;
  const bool lacks_parts = !next.resolution->toolkit || cures.has(Repair::supplied_libraries);
  for (const ProjectSurvey& project : projects) {
    if (downloads && lacks_parts) append(libraries, project.libraries);
  }

  NextRound wider = next;
  const Words present =
      next.resolution->toolkit ? libraries_of(*next.resolution->toolkit) : Words{};
  std::erase_if(libraries, [&](const std::string& name) { return has(present, name); });
  wider.changes.cures.add_each(Repair::supplied_libraries, libraries);
  if (downloads || !needs_download(machine_, provision_for(wider))) next = wider;
}

// Nothing where a cure needs an install that nvccw cannot word.
std::optional<PythonSteps> RoundChanger::python_steps(const NextRound& next, const Flaw& flaw,
                                                      const Round& round) const {
  Cures fresh = next.changes.cures;
  std::erase_if(fresh, [&](const Cure& cure) { return has(plan_.changes.cures, cure); });
  const PythonInstaller installer(machine_, plan_.command);

  PythonSteps steps;
  Words tools = fresh.values(Repair::build_tools);
  if (fresh.has(Repair::from_source) && !installer.may_build_from_source()) return {};
  if (fresh.has(Repair::torch_first)) {
    steps = installer.install_torch(round.surveys);
    if (steps.empty()) return {};
  }

  const bool leaves_isolation =
      fresh.has(Repair::torch_first) || (fresh.has(Repair::active_torch) && !flaw.packages.empty());
  if (leaves_isolation && plan_.profile.allows(Repair::build_tools))
    append(tools, lacking_build_tools(installer.python(), machine_.environment()));
  if (!tools.empty()) {
    const PythonSteps more = installer.install_build_tools(tools, round.surveys);
    if (more.empty() && fresh.has(Repair::build_tools)) return {};
    append(steps, more);
  }

  for (const auto& prefix : fresh.values(Repair::python_headers))
    steps.push_back(step_for_portable_headers(prefix));
  for (const PythonPackage& package : flaw.packages) append(steps, installer.renew(package));
  return steps;
}

bool RoundChanger::prepare(Flaw& flaw, const Round& round, int number) try {
  Finding& finding = flaw.finding;
  if (finding.cures.empty()) return false;

  Change change{choose_next_round(finding.cures, round)};
  NextRound& next = change.next;
  const auto steps = next.is_new ? python_steps(next, flaw, round) : std::nullopt;
  if (!steps) {
    finding = without_spent_offers(finding, next);
    return false;
  }

  add_foreseen_libraries(next, round);
  change.steps = *steps;
  change.toolkit = next.resolution ? next.resolution->toolkit : plan_.toolkit;
  if (!ask_and_install(finding, round, change)) return false;
  if (change.toolkit) next.take(*change.toolkit);

  const bool has_said_cause = std::exchange(has_said_cause_, false);
  voice_.say(fmt::format("nvccw: {}round {} has {}\n", has_said_cause ? "" : finding.summary + "; ",
                         number,
                         join(describe_changes(plan_.changes, next.changes, false), ", and ")));
  const bool has_new_torch =
      next.changes.cures.has(Repair::torch_first) && !plan_.changes.cures.has(Repair::torch_first);
  plan_.changes = next.changes;
  plan_.toolkit = change.toolkit;
  plan_.is_repeat = plan_.may_add_ports = true;
  for (const PythonPackage& package : flaw.packages) add_once(plan_.renewed_packages, package.name);
  for (const auto& key : checks_in(round.journal)) add_once(plan_.checks, key);
  if (has_new_torch) suit_torch(machine_, plan_);
  return true;
} catch (const Failure& failure) {
  // An installer has failed. The build's own status, its summary and its timings still count.
  voice_.say(render(flaw.finding, round.status.ok() ? "warning" : "error"));
  flaw.finding = failure.finding();
  flaw.has_failed_install = true;
  return false;
}

// False where the round must not run. `finding` then says how to allow it.
bool RoundChanger::ask_and_install(Finding& finding, const Round& round, Change& change) {
  const NextRound& next = change.next;
  const bool downloads =
      !change.steps.empty() || (next.resolution && needs_download(machine_, provision_for(next)));
  const bool is_repeatable = plan_.command.is_repeatable && !finding.is_guess;

  const Leave leave = leave_for({options_.is_once, round.has_spent_input, is_repeatable, downloads,
                                 permission_.may_be_given()});
  if (leave == Leave::needless || (leave == Leave::to_ask && options_.is_agreed)) return true;

  has_said_cause_ = leave != Leave::refused;
  if (has_said_cause_) voice_.say("nvccw: " + finding.summary + "\n");
  if (leave == Leave::to_ask &&
      permission_.ask("nvccw can run the command again, with " + offer(next) + ".\n"))
    return true;
  if (leave == Leave::with_download &&
      install(change, is_repeatable ? "" : "Then the command is run again.\n"))
    return true;

  note_cures(machine_.state, {next.changes.cures, nvcc_that_failed(round)});
  finding.help = {{(downloads ? "install what is missing, without root, and build with "
                              : "run it again, with ") +
                       offer(next),
                   agreed_command(plan_.command, options_)}};
  if (round.has_spent_input) {
    finding.notes.emplace_back("the command has read its input, and so cannot run again");
    finding.help = {
        {"put that input in a file that the command names, to run it again with " + offer(next)}};
  }
  return false;
}

bool RoundChanger::install(Change& change, const std::string& afterwards) {
  std::string rest =
      describe_steps(change.steps, PythonInstaller(machine_, plan_.command).python()) + afterwards;
  if (change.next.resolution) {
    change.toolkit = provide(machine_, provision_for(change.next), [&](const std::string& plan) {
      return permission_.ask(plan + std::exchange(rest, {}));
    });
    if (!change.toolkit) return false;
  }
  if (change.steps.empty()) return true;
  if (!permission_.ask(rest)) return false;

  for (const PythonStep& step : change.steps) {
    if (step.is_build) {
      build_package(step, change.next.changes.cures);
    } else {
      run_python_step(machine_, step);
    }
  }
  return true;
}

// Its rounds find the toolkit that has been installed by now.
void RoundChanger::build_package(const PythonStep& step, Cures cures) const {
  std::erase_if(cures, [](const Cure& cure) {
    return row_of(cure.repair).needs_toolkit || cure.repair == Repair::torch_first;
  });
  const os::ExitStatus status = run_rounds(
      machine_, BuildCommand::read(step.words, machine_.state.working_folder),
      {.is_agreed = true, .is_fast = options_.is_fast, .cures = cures, .given = options_.given});
  if (status.signal != 0) throw os::Interrupted{status.signal};
  if (!status.ok()) fail_with(step);
}

void RoundChanger::prepare_python(const Round& round) {
  const PythonInstaller installer(machine_, plan_.command);
  const PythonEnvironment& python = installer.python();

  Change change{choose_next_round({{Repair::other_toolkit}}, round)};
  if (!change.next.resolution || change.next.has_conflict()) {
    throw Failure({.code = "no-toolkit",
                   .summary = "no toolkit suits the packages that compile at run time",
                   .notes = {change.next.resolution.value_or(Resolution{}).conflict}});
  }

  add_foreseen_libraries(change.next, round);
  const Words tools = lacking_build_tools(python, machine_.environment());
  if (python.torch && !tools.empty() && plan_.profile.allows(Repair::build_tools))
    change.steps = installer.install_build_tools(tools, {});
  if (!install(change, "") || !change.toolkit) return;

  const std::string report = setup_python_with(machine_, python, plan_.profile, *change.toolkit);
  if (!report.empty())
    voice_.say(fmt::format("nvccw: {} [{}]\n", trim(report), name_of(Repair::python_setup)));
}

std::string RoundChanger::offer(const NextRound& next) const {
  if (next.resolution && !next.resolution->toolkit)
    return "CUDA " + next.resolution->to_install.text();
  return join(describe_changes(plan_.changes, next.changes, false), ", and ");
}

}  // namespace nvccw
