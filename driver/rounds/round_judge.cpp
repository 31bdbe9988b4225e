#include "driver/rounds/round_judge.hpp"

#include <algorithm>
#include <span>

#include "config/knowledge/python_tables.hpp"
#include "driver/diagnose/diagnosis.hpp"
#include "driver/diagnose/evidence/machine_facts.hpp"
#include "driver/machine/toolkit_search.hpp"
#include "driver/rounds/build_finding.hpp"
#include "driver/rounds/failed_compiles.hpp"

namespace nvccw {
namespace {

using Entries = std::vector<const JournalEntry*>;

// pip prints some twenty lines of its own after the build's last.
constexpr size_t last_line_count = 30;
constexpr std::ptrdiff_t last_check_lines = 16;

// The compiles that have failed, by what their failure means.
struct FailedCompiles {
  Entries last;     // the build started no other compile afterwards
  Entries earlier;  // it went on, as `make -k` does, or it was only trying something
  Entries probes;
};

FailedCompiles failed_compiles(const std::vector<JournalEntry>& journal) {
  FailedCompiles failed;
  for (const JournalEntry& entry : journal) {
    if (entry.event == JournalEntry::Event::failed)
      (entry.is_probe ? failed.probes : failed.last).push_back(&entry);
    if (entry.event == JournalEntry::Event::started && !entry.is_probe)
      append(failed.earlier, std::exchange(failed.last, {}));
  }
  return failed;
}

Entries with_cause(Entries entries, const Cause& cause) {
  std::erase_if(entries, [&](const JournalEntry* entry) {
    return !has(entry->causes, cause.diagnostic->code);
  });
  return entries;
}

std::optional<Finding> merged_finding(const Entries& entries) {
  std::optional<Finding> merged;
  for (const JournalEntry* entry : entries) {
    if (!entry->finding) continue;
    if (!merged) merged = entry->finding;
    merged->cures.merge(entry->finding->cures);
  }
  return merged;
}

// A project's own folder may well be named after CUDA, so only a toolkit's paths count.
bool ends_speaking_of_cuda(const std::string& transcript) {
  const Words lines = split_lines(to_lower(transcript));
  for (const auto& line : std::span(lines).last(std::min(lines.size(), last_line_count))) {
    for (const auto& word : split(line, " \t'\"`")) {
      const bool is_path = contains_any(word, {"/", "\\"});
      if (is_path ? contains_any(word, {"/usr/local/cuda", "/opt/cuda", "bin/nvcc", "bin\\nvcc"})
                  : contains_any(word, {"cuda", "nvcc"}))
        return true;
    }
  }
  return false;
}

class RoundJudge {
 public:
  RoundJudge(const Machine& machine, const FailedRound& round, BuildSetting setting)
      : machine_(machine),
        round_(round),
        diagnosis_(diagnosis_of(round.seen, round.transcript)),
        setting_(std::move(setting)),
        causes_(causes_in_round(machine, round, setting_)),
        failed_(failed_compiles(round.journal)) {}

  [[nodiscard]] std::optional<Finding> judge() const {
    std::optional<Finding> finding = from_last_compiles();
    if (!finding) finding = from_log();
    if (!finding && causes_.empty() && failed_.last.empty()) finding = from_silence();

    if (finding) name_python_of_build(*finding);
    if (finding) add_other_missing_parts(finding->cures);
    add_ports(finding);
    return finding;
  }

 private:
  [[nodiscard]] bool clue(Flag flag) const { return holds(round_.seen.clues, flag); }

  // With no error in the log at all, the build tool has kept nvcc's output to itself.
  [[nodiscard]] bool hides_output() const {
    if (round_.lacks_compile_errors) return true;
    return causes_.empty() && diagnosis_.suspect == Suspect::none;
  }

  // CMake shows a check's output only where it gives up.
  [[nodiscard]] bool may_be_stopped_by_probe() const {
    return failed_.last.empty() && (clue(Flag::cmake_error) || !clue(Flag::step_failed));
  }

  // The last failure may be a build's own check that does not look like a probe, such as a script's
  // test of a flag. So a compile's finding counts only where the build's log shows the same cause.
  [[nodiscard]] std::optional<Finding> from_last_compiles() const {
    Entries shown = failed_.last;
    const bool is_hidden = !shown.empty() && hides_output();
    std::erase_if(shown, [&](const JournalEntry* entry) {
      return !is_hidden && !entry->causes.empty() &&
             std::ranges::none_of(causes_, [&](const Cause& cause) {
               return has(entry->causes, cause.diagnostic->code);
             });
    });
    return merged_finding(shown);
  }

  [[nodiscard]] std::optional<Finding> from_log() const {
    const bool ends_in_mistake =
        std::ranges::any_of(failed_.last,
                            [](const JournalEntry* entry) { return !entry->finding; }) &&
        clue(Flag::compiler_error);

    for (const Cause& cause : causes_) {
      const Entries earlier = with_cause(failed_.earlier, cause);
      const Entries probes = with_cause(failed_.probes, cause);
      const bool is_judged = !with_cause(failed_.last, cause).empty();
      if (is_judged || (ends_in_mistake && (!earlier.empty() || cause.diagnostic->stops_at_once)))
        continue;

      // A missing header that only a probe of nvcc has reported may still have stopped the build,
      // since g++, which nvccw does not see fail, lacks it too.
      const bool is_probes_alone =
          !probes.empty() && earlier.empty() && !cause.diagnostic->lacks_part;
      if (is_probes_alone && !may_be_stopped_by_probe()) continue;
      if (ends_in_mistake && !probes.empty()) continue;

      if (auto finding = merged_finding(is_probes_alone ? probes : earlier)) return finding;
      return finding_for_build(machine_, setting_, cause);
    }
    return {};
  }

  // The log has no wording that the catalogue knows.
  [[nodiscard]] std::optional<Finding> from_silence() const {
    if (!failed_.earlier.empty() && hides_output()) return merged_finding(failed_.earlier);
    if ((clue(Flag::compiler_error) && !clue(Flag::meson_error)) || clue(Flag::not_about_toolkit) ||
        !ends_speaking_of_cuda(round_.transcript))
      return {};

    if (!failed_.probes.empty() && failed_.probes.back() == &round_.journal.back() &&
        may_be_stopped_by_probe())
      return failed_.probes.back()->finding;

    if (has_called_nvcc(round_.journal) || !nvccs_in_path(machine_).empty()) return {};

    Cause cause{catalogue().find("no-toolkit"), round_.seen.clues};
    if (setting_.toolkit) add_toolkit_facts(cause.facts, *setting_.toolkit, machine_.environment());
    Finding finding = finding_for_build(machine_, setting_, cause);
    finding.is_guess = true;
    return finding;
  }

  // A compile cannot tell which Python has started it. The build's command can.
  void name_python_of_build(Finding& finding) const {
    for (const Cause& cause : causes_) {
      if (cause.diagnostic->code == finding.code && finding.code == "python-headers-missing")
        finding = finding_for_build(machine_, setting_, cause);
    }
  }

  // The catalogue does not know all that a port cures, as in a C file.
  void add_ports(std::optional<Finding>& finding) const {
    const Cures ports = ports_after(machine_, round_, diagnosis_, setting_);
    if (ports.empty()) return;

    if (!finding) finding = Cause{catalogue().find("needs-port"), {}}.finding();

    // A port changes less than another toolkit would, and says itself which toolkit it needs.
    finding->cures.remove_releases();
    finding->cures.merge(ports);
  }

  // So that one round installs all, also what other compiles and links have missed.
  void add_other_missing_parts(Cures& cures) const {
    if (!cures.has(Repair::supplied_libraries) && !cures.lacks_toolkit() &&
        !cures.has(Repair::toolkit_folders))
      return;

    for (const Cause& cause : causes_) {
      if (!cause.diagnostic->lacks_part) continue;

      const Cures more = cause.finding().cures;
      cures.merge(more.of(Repair::toolkit_folders));
      cures.merge(more.of(Repair::supplied_libraries));
    }
  }

  const Machine& machine_;
  const FailedRound& round_;
  Diagnosis diagnosis_;
  BuildSetting setting_;
  std::vector<Cause> causes_;
  FailedCompiles failed_;
};

}  // namespace

Words checks_in(const std::vector<JournalEntry>& journal) {
  const FailedCompiles failed = failed_compiles(journal);
  Words keys;
  for (const JournalEntry* entry : failed.earlier) {
    const auto shares_log = [&](const JournalEntry* last) { return last->log == entry->log; };
    if (!entry->log.empty() && std::ranges::none_of(failed.last, shares_log))
      keys.push_back(entry->key());
  }
  return keys;
}

std::optional<Finding> diagnose_configure_log(const Machine& machine, const FailedRound& round,
                                              const std::vector<fs::path>& logs) {
  for (const auto& log : logs) {
    // Autoconf prints a failed check's program after its errors.
    const std::string text = os::read_file(log, size_t{64} << 20U).value_or("");
    Words lines = split_lines(between(text, "", project_signs().end_of_checks));
    std::erase_if(lines, [](const std::string& line) { return line.starts_with('|'); });
    lines.erase(lines.begin(), lines.end() - std::min(std::ssize(lines), last_check_lines));

    const std::string last_check = join(lines, "\n") + "\n";
    auto finding = diagnose_round(machine, {round.command, scan_log(last_check), last_check});
    if (!finding || finding->is_guess) continue;

    const Cures& cures = finding->cures;
    finding->is_guess = true;
    if (cures.has(Repair::supplied_libraries) || cures.has(Repair::toolkit_folders) ||
        cures.lacks_toolkit())
      return finding;
  }
  return {};
}

std::optional<Finding> diagnose_round(const Machine& machine, const FailedRound& round) {
  return diagnose_round(machine, round, setting_of(machine, round));
}

std::optional<Finding> diagnose_round(const Machine& machine, const FailedRound& round,
                                      BuildSetting setting) {
  return RoundJudge(machine, round, std::move(setting)).judge();
}

}  // namespace nvccw
