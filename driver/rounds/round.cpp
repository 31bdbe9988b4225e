#include "driver/rounds/round.hpp"

#include <map>

#include "config/knowledge/python_tables.hpp"
#include "driver/compile/held_output.hpp"
#include "driver/compile/interception.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/preloading.hpp"
#include "driver/os/process.hpp"
#include "driver/os/terminal.hpp"
#include "driver/rounds/files/built_files.hpp"
#include "driver/rounds/files/own_means.hpp"

namespace nvccw {
namespace {

// Passes on the output of a whole build as it comes, and reads it on the way.
class BuildLog : public os::OutputWatcher {
 public:
  explicit BuildLog(BuildWatch& watch) : watch_(watch) {}

  void tick() override { watch_.tick(); }

  bool take(os::Stream stream, std::string_view bytes) override {
    watch_.make_way_for(stream, bytes);
    const bool is_read = os::write_bytes(stream, bytes);
    read(stream, bytes);
    return is_read;
  }

  void read(os::Stream stream, std::string_view bytes) {
    // A short log is kept whole, and a build that succeeds then never pays for reading it.
    std::string& unread = unread_[stream];
    unread += bytes;
    if (unread.size() > unread_limit) scanners_[stream].feed(std::exchange(unread, {}));

    transcript_.add(bytes);
    is_mid_line_ = !bytes.ends_with('\n');
  }

  void finish(Round& round) {
    round.transcript = transcript_.text();
    round.ends_mid_line = is_mid_line_;
    if (round.status.ok()) return;

    for (const auto& [stream, unread] : unread_) {
      scanners_[stream].feed(unread);
      round.seen.merge(scanners_[stream].finish());
    }
  }

 private:
  static constexpr size_t unread_limit = size_t{4} << 20U;

  BuildWatch& watch_;
  std::map<os::Stream, std::string> unread_;
  std::map<os::Stream, LogScanner> scanners_;
  Transcript transcript_;
  bool is_mid_line_ = false;
};

// cmd also finds a program in the working folder, so its users leave out the ".\".
fs::path program_meant(const std::string& name, const os::Environment& environment) {
  fs::path found = os::find_command(name, environment);
  if (!found.empty() || !os::is_windows) return found;

  const fs::path here = os::find_command(fs::path(".") / name, environment);
  return os::is_file(here) ? here : found;
}

Interception tools_to_intercept(const RoundPlan& plan, const FileRules& rules) {
  const bool has_cache = !plan.profile.launcher.empty() || !plan.cache.empty();
  Interception tools{.compilers = plan.changes.cures.has(Repair::ports) || has_cache ||
                                  plan.is_fast || plan.takes_timings || plan.chooses_toolkit(),
                     .torch_extensions = !plan.command.is_known,
                     .linkers = plan.toolkit || plan.changes.cures.has(Repair::run_path),
                     .real_links = rules.links.has_work(),
                     .copiers = !rules.links.trimmed.empty(),
                     .build_tools = rules.tools.has_work() || plan.is_fast};
  if (plan.chooses_toolkit()) tools.missing = MissingPrograms::by_convention;
  if (plan.chooses_toolkit() && plan.changes.cures.lacks_toolkit())
    tools.missing = MissingPrograms::anywhere;
  return tools;
}

// Standard input, or a pipe that the command names, as a shell's <(...) does.
bool has_read_stream(const os::InputWatch& input, const Words& command) {
  const auto is_stream = [](const std::string& word) {
    return word.starts_with("/dev/fd/") && os::is_stream(word);
  };
  return input.is_spent() || std::ranges::any_of(command, is_stream);
}

// Each build tool that the command starts is prepared where it starts, if nvccw can see that.
os::ExitStatus run_command(os::Command command, const RoundPlan& plan, const FileRules& rules,
                           bool is_intercepted, BuildLog& log) {
  const Journal journal(command.environment);
  try {
    if (!plan.command.is_known) prepare_for_script(journal.folder(), rules.tools);
    if (!is_intercepted) command = prepare_build_tool(command, rules.tools.working_folder, false);
  } catch (const os::ExitStatus& failed_configure) {
    return failed_configure;
  } catch (const Failure& failure) {
    journal.refuse(failure.finding());
    return {.code = 1};
  }

  const auto watched = plan.is_build ? os::Watched::all_output : os::Watched::errors_alone;
  return os::run_attached(os::routed(command), log, watched);
}

// A file's date has to tell whether this round has written it. Only a round that may meet or leave
// a stale file is worth the wait for a whole second.
void await_new_dates(const FileRules& rules) {
  std::set<fs::path> places;
  if (!rules.draft.is_as_given() || rules.links.has_work() || rules.tools.has_work())
    places = rules.output_folders;
  os::await_file_clock(rules.draft.period.from, places);
}

std::map<fs::path, std::optional<os::FileStamp>> stamps_of_configure_logs(const fs::path& folder) {
  std::map<fs::path, std::optional<os::FileStamp>> stamps;
  for (const auto& name : project_signs().configure_logs)
    stamps[folder / name] = os::stamp_of(folder / name);
  return stamps;
}

// See preload/make_hooks.cpp.
void note_doubted_files(const fs::path& folder, const FileRules& rules, Round& round) {
  const auto names = os::read_file(folder / std::string(preload::doubted_name), size_t{1} << 30U);
  std::set<fs::path> files;
  for (const auto& name : split(names.value_or(""), {"\0", 1})) files.insert(os::real_path(name));
  if (files.empty()) return;

  std::map<fs::path, Staleness> known;
  for (const StaleFile& stale : rules.tools.stale) known[stale.file.path] = stale.staleness;

  const std::vector<Period>& periods = rules.links.periods;
  for (const auto& file : files) {
    const os::Moment time = os::stamp_of(file).value_or(os::FileStamp{}).time;
    const bool is_remade = time >= rules.links.began;
    const Staleness staleness = known.contains(file) ? known.at(file) : Staleness::unseen;
    if (is_remade || !round.status.ok()) round.stale.push_back({file, staleness, is_remade});

    if (!is_remade && round.status.ok() && staleness == Staleness::unseen && !periods.empty() &&
        time > periods.front().from)
      round.hidden_from_make.push_back(file);
  }
}

void note_files(const fs::path& folder, const FileRules& rules, Round& round) {
  const std::vector<Sighting>& sightings = round.sightings = read_sightings(folder);
  if (!round.status.ok()) round.inputs = inputs_of_round(round.journal, sightings);
  if (!rules.draft.terms.only_arch.empty())
    round.written_names = names_written_by(round.journal, sightings);

  round.has_compiled = !sightings.empty() || !round.journal.empty();
  round.surveys = surveys_of_round(folder);
  round.own_configures = rules.tools.own_configures;
  round.configured = add_configures_of_round(folder, round.own_configures);
  note_doubted_files(folder, rules, round);
}

}  // namespace

Round run_round(const Machine& machine, const RoundPlan& plan, const FileRules& rules,
                const std::function<void(const Round&, LedgerPage)>& enter) {
  RoundFolder folder(machine.environment(), rules.draft);
  const auto interception =
      intercept(machine.state, folder.path(), tools_to_intercept(plan, rules));
  const RoundSetup setup = set_up_round(machine, plan, rules.toolkit, interception.has_value());
  const Words words = setup.edits.result();

  os::EnvironmentChanges watching = interception.value_or(os::EnvironmentChanges{});
  watching[std::string(round_variable)] = folder.path().string();
  const os::Command command{program_meant(words.front(), setup.environment), words,
                            setup.environment.with(watching)};

  const Journal journal = Journal::create(folder.path(), setup.settings);
  write_link_rules(folder.path(), rules.links);
  start_view_for_make(folder.path(), rules.links, rules.toolkit);
  write_tool_rules(folder.path(), rules.tools, command.environment);

  Round round{{.command = words}, {}, setup.environment};
  BuildWatch watch(journal, machine.environment(), plan.is_build, plan.takes_timings);
  BuildLog log(watch);
  if (command.program.empty()) {
    // A shell's words for it are those that the catalogue knows.
    round.has_started = false;
    round.status = {.code = 127};
    log.read(os::Stream::error, "sh: " + words.front() + ": command not found\n");
  } else {
    round.is_unread = !plan.is_build && os::is_terminal(os::Stream::error);
    // nvcc.exe and cl.exe write their errors to standard output.
    round.lacks_compile_errors = os::is_windows && !plan.is_build;

    await_new_dates(rules);
    const auto earlier_logs = stamps_of_configure_logs(plan.command.build_folder);
    const os::InputWatch input;
    round.status = run_command(command, plan, rules, interception.has_value(), log);
    round.has_spent_input = has_read_stream(input, words);

    for (const auto& [file, stamp] : earlier_logs) {
      if (os::stamp_of(file) != stamp) round.configure_logs.push_back(file);
    }
  }

  log.finish(round);
  round.usage = watch.samples();
  round.journal = journal.entries();
  round.failed_outputs = journal.failed_outputs();
  round.ports = journal.settings().ports;
  note_files(folder.path(), rules, round);

  RoundFiles files = folder.close();
  append(round.stale, files.aside);
  for (const BuiltFile& file : files.page.files) {
    if (file.kind != FileKind::host_code && !file.path.empty()) round.made.push_back(file.path);
  }
  files.page.is_partial = !interception;
  for (const auto& file : round.hidden_from_make)
    files.page.prebuilt.push_back(os::stamp_of(file).value_or(os::FileStamp{}).time);
  enter(round, std::move(files.page));
  return round;
}

}  // namespace nvccw
