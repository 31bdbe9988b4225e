#include "driver/rounds/rounds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/os/files.hpp"
#include "driver/os/resources.hpp"
#include "driver/rounds/conclusion.hpp"
#include "driver/rounds/fast_mode.hpp"
#include "driver/rounds/results/silent_changes.hpp"
#include "driver/rounds/round_changer.hpp"
#include "driver/rounds/summary.hpp"
#include "driver/speed/timings.hpp"

namespace nvccw {
namespace {

class Rounds {
 public:
  Rounds(const Machine& machine, const BuildCommand& command, const RunOptions& options)
      : machine_(machine),
        options_(options),
        permission_(machine.environment(), options.is_agreed),
        project_(machine, command),
        plan_(plan_first_round(machine, command, options, project_, permission_)) {}

  os::ExitStatus run() {
    // A warning of an earlier run has advised --yes, and make may now find nothing to do.
    if (options_.is_agreed) made_ = project_.files_of_same_command();

    if (options_.is_fast) {
      voice_.say("nvccw: " + fast_announcement(machine_) + "\n");
      plan_.cache = cache_for_fast(machine_, plan_, options_.is_agreed);
    }
    Timings timings{.command = plan_.command.program_names(),
                    .cores = os::usable_cores(),
                    .memory = os::memory_facts().total};

    for (int number = 1;; ++number) {
      const FileRules rules = project_.rules_for(plan_);
      Round round = run_round(machine_, plan_, rules, [this](const Round& ended, LedgerPage page) {
        project_.note(plan_, ended, std::move(page));
      });
      if (options_.takes_timings) timings.add_round(round.journal, round.usage, seconds_now());
      remember(round);

      Aftermath after{.has_made_files = !made_.empty()};
      if (goes_on_after_failure(round, rules, number + 1, after) ||
          goes_on_for_stale_files(round, rules, number + 1, after) ||
          goes_on_after_success(round, rules, number + 1, after))
        continue;

      if (options_.takes_timings) write_timings(timings);
      if (round.status.ok())
        after.silent_changes = changes_in_silence(journal_, sightings_, machine_.environment());
      RunEnding{machine_, options_, plan_, project_, changer_, voice_}.tell(round, number, after,
                                                                            remade_);
      return round.status.ok() && after.error ? os::ExitStatus{.code = 1} : round.status;
    }
  }

 private:
  void remember(Round& round) {
    voice_.hear(round);
    append(journal_, round.journal);
    append(sightings_, round.sightings);

    // A wheel that an earlier round has built may now come from the installer's cache.
    for (const ProjectSurvey& earlier : surveys_) {
      if (std::ranges::count(round.surveys, earlier.folder, &ProjectSurvey::folder) == 0)
        round.surveys.push_back(earlier);
    }
    surveys_ = round.surveys;

    made_.insert(round.made.begin(), round.made.end());
    for (const AsideFile& file : round.stale) {
      if (file.is_remade) remade_.push_back(file);
    }
  }

  bool goes_on_after_failure(const Round& round, const FileRules& rules, int next,
                             Aftermath& after) {
    after.has_failed =
        !round.status.ok() && round.status.signal == 0 && !round.status.was_told_to_stop;
    if (after.has_failed) after.error = diagnose(round);
    if (!after.error) return false;

    // A log shows that an import has failed. Only the files show which package is at fault.
    Flaw flaw{*after.error};
    if (flaw.finding.cures.has(Repair::from_source)) {
      flaw.finding.cures.clear();
      for (const Flaw& seen : flaws_in_files(round, rules, after)) {
        if (seen.finding.cures.has(Repair::from_source)) merge(flaw, seen);
      }
    }

    if (flaw.finding.cures.has(Repair::ports) && !options_.is_agreed &&
        plan_.profile.port != true && project_.is_broken_by_edit(plan_, round)) {
      after.error = edit_finding(flaw.finding);
      return false;
    }
    if (changer_.prepare(flaw, round, next)) return true;
    after.error = flaw.finding;
    return false;
  }

  bool goes_on_for_stale_files(const Round& round, const FileRules& rules, int next,
                               Aftermath& after) {
    if (!round.hidden_from_make.empty()) {
      after.error = hidden_file_finding(round);
      if (options_.is_agreed && !options_.is_once && !round.has_spent_input) {
        voice_.say(fmt::format("nvccw: {}; round {} shows it to make as it is\n",
                               after.error->summary, next));
        return true;
      }
    }
    if (!round.status.ok()) return false;

    if (!after.error) after.error = project_.overlooked_stale_file(rules);
    if (const fs::path file = project_.trimmed_package_data(); !file.empty())
      after.error = stale_file_finding(file, trimmed_fault + ", and the package may hold it");
    return false;
  }

  // Only --yes lets a command that has succeeded run again.
  bool goes_on_after_success(const Round& round, const FileRules& rules, int next,
                             Aftermath& after) {
    if (!round.status.ok() || after.error) return false;

    // A program may have worked for hours, and does not run again for the sake of a file.
    after.flaws = flaws_in_files(round, rules, after);
    for (Flaw& flaw : after.flaws) {
      if (!plan_.command.is_repeatable) flaw.finding.cures.clear();
    }

    const os::ProcessState state = state_of(round);
    if (const auto ignored = ignored_failure(Machine(state), plan_, round)) {
      after.flaws.insert(after.flaws.begin(), {*ignored});
      after.has_ignored_failure = true;
    } else if (const auto missing = missing_cuda(machine_, plan_, round, after.results)) {
      after.flaws.insert(after.flaws.begin(), *missing);
    }

    // Nor does a goal such as `make deploy`.
    for (Flaw& flaw : after.flaws) {
      if (plan_.command.is_known && !plan_.command.is_repeatable) flaw.finding.cures.clear();
    }

    Flaw all;
    for (const Flaw& flaw : after.flaws) merge(all, flaw);
    if (options_.is_agreed && changer_.prepare(all, round, next)) return true;

    for (Flaw& flaw : after.flaws) {
      if (options_.is_agreed && flaw.finding.summary == all.finding.summary)
        flaw.finding = all.finding;
      if (!options_.is_agreed && !flaw.finding.cures.empty()) offer_next_round(flaw);
      if (options_.is_agreed && flaw.is_asked_for) after.error = flaw.finding;
    }
    if (all.has_failed_install) after.error = all.finding;
    return false;
  }

  // The first one that has a cure gives the words.
  static void merge(Flaw& all, const Flaw& one) {
    if (one.finding.cures.empty()) return;
    if (all.finding.cures.empty()) all.finding = one.finding;
    all.finding.cures.merge(one.finding.cures);
    for (const PythonPackage& package : one.packages) add_once(all.packages, package);
  }

  std::vector<Flaw> flaws_in_files(const Round& round, const FileRules& rules,
                                   Aftermath& after) const {
    if (!plan_.profile.allows(Repair::verdict)) return {};

    // The result has to load without the variables that a cure has set.
    const PythonInstaller installer(machine_, plan_.command);
    after.results = read_results(machine_, installer, round, made_, began_);
    return flaws_in(after.results, installer.python(), rules.draft.terms.torch);
  }

  // An installer would find its package installed, and build nothing.
  void offer_next_round(Flaw& flaw) const {
    Helps& helps = flaw.finding.help;
    std::erase_if(helps, [](const Help& help) { return help.is_offer; });
    if (flaw.offers_next_round) return;

    if (flaw.packages.empty())
      helps.insert(helps.begin(), {"let nvccw mend that", agreed_command(plan_.command, options_)});

    const PythonInstaller installer(machine_, plan_.command);
    for (const PythonPackage& package : flaw.packages) {
      const BuildCommand rebuild{.words = installer.rebuild_command(package)};
      if (!rebuild.words.empty() && installer.may_change_environment() &&
          installer.may_build_from_source())
        helps.insert(helps.begin(), {"let nvccw mend that", agreed_command(rebuild, options_)});
    }
  }

  // The resolver must not take nvccw's own choice of a toolkit for the user's.
  [[nodiscard]] os::ProcessState state_of(const Round& round) const {
    os::ProcessState state = machine_.state;
    state.environment = round.environment;
    if (plan_.profile.toolkit.empty())
      state.environment = state.environment.with({{"NVCCW_TOOLKIT", std::nullopt}});
    return state;
  }

  [[nodiscard]] std::optional<Finding> diagnose(const Round& round) const {
    // A compile that nvccw has refused to start has the cause, whatever the build made of that.
    const auto refused = std::ranges::find_if(round.journal, &JournalEntry::is_refused);
    if (refused != round.journal.end()) return refused->finding;

    const os::ProcessState state = state_of(round);
    auto finding = diagnose_round(Machine(state), round);
    if (!finding || finding->is_guess) {
      if (auto missed = missed_stale_file(round)) return missed;
      if (auto logged = diagnose_configure_log(Machine(state), round, round.configure_logs))
        return logged;
    }
    if (finding || round.has_started) return finding;
    return Finding{.code = "cannot-start", .summary = round.command.front() + " is not in PATH"};
  }

  [[nodiscard]] Finding edit_finding(const Finding& cause) const {
    return {.code = "edited-source",
            .summary = "this folder has built before, so the error is likely an edit's",
            .notes = {"for old code there is the repair " +
                      join(cause.cures.values(Repair::ports), ", ")},
            .help = {{"if the code is old, repair it", agreed_command(plan_.command, options_)}}};
  }

  [[nodiscard]] Finding hidden_file_finding(const Round& round) const {
    return {.code = "stale-file",
            .summary = round.hidden_from_make.front().string() +
                       " is prebuilt and has changed, so what depends on it may be out of date",
            .help = {{"build once more", agreed_command(plan_.command, options_)}}};
  }

  // The build's own status matters more than the page.
  void write_timings(const Timings& timings) {
    const fs::path page = machine_.state.working_folder / "nvccw-timings.html";
    voice_.say(os::write_file(page, timings_page(timings))
                   ? "nvccw: the timings are in " + page.string() + "\n"
                   : render({.code = "cannot-write", .summary = "cannot write " + page.string()},
                            "warning"));
  }

  const Machine& machine_;
  const RunOptions& options_;
  os::Moment began_ = os::now();
  Permission permission_;
  Project project_;
  RoundPlan plan_;
  Voice voice_;
  RoundChanger changer_{machine_, options_, permission_, voice_, plan_};
  std::set<fs::path> made_;             // in all rounds
  std::vector<JournalEntry> journal_;   // likewise
  std::vector<Sighting> sightings_;     // likewise
  std::vector<AsideFile> remade_;       // likewise
  std::vector<ProjectSurvey> surveys_;  // likewise
};

}  // namespace

os::ExitStatus run_rounds(const Machine& machine, const BuildCommand& command,
                          const RunOptions& options) {
  return Rounds(machine, command, options).run();
}

}  // namespace nvccw
