#include "driver/rounds/project.hpp"

#include <boost/filesystem/operations.hpp>
#include <ranges>

#include "config/knowledge/port_table.hpp"
#include "config/profile/lock_file.hpp"
#include "driver/compile/toolkit_paths.hpp"
#include "driver/machine/python.hpp"
#include "driver/machine/python_packages.hpp"
#include "driver/machine/toolkit_search.hpp"
#include "driver/os/folders.hpp"
#include "driver/rounds/files/old_records.hpp"
#include "driver/rounds/memory.hpp"
#include "driver/rounds/own_toolkits.hpp"

namespace nvccw {
namespace {

using Event = JournalEntry::Event;

std::vector<fs::path> installations_of(const RoundPlan& plan, const os::Environment& environment) {
  std::vector<fs::path> prefixes =
      os::list_folder(os::user_data_folder(environment) / libraries_folder);
  std::erase_if(prefixes, [&](const fs::path& prefix) {
    return !is_installed(prefix) ||
           !contains_any(prefix.filename().string(),
                         plan.changes.cures.values(Repair::supplied_libraries));
  });
  if (plan.toolkit && plan.chooses_toolkit()) prefixes.push_back(plan.toolkit->root);
  return prefixes;
}

// "native" stands for other code on another machine.
std::string gpus_meant(const Machine& machine, const std::string& choice) {
  Words parts{choice};
  if (!contains(choice, "native")) return choice;
  for (const Gpu& gpu : find_gpus(machine).gpus) add_once(parts, std::to_string(gpu.capability));
  return join(parts, " ");
}

// The toolkits of other releases that the build would take by itself.
void add_replaced_toolkits(const Machine& machine, const RoundPlan& plan, ChosenToolkit& chosen) {
  chosen.replaced = plan.changes.replaced;
  for (const Toolkit& own : own_toolkits(machine, plan.command)) {
    if (own.version.release() != chosen.release)
      add_once(chosen.replaced, with_details(machine, own).root);
  }

  for (const auto& root : chosen.replaced) {
    const auto found = inspect_toolkit(machine, {nvcc_under(root), "the build"}).toolkit;
    if (found) add_once(chosen.replaced_releases, found->version.release());
  }
}

// The release is that of all its compiles. A folder that CMake or Meson has configured keeps its
// own.
void note_release(const Round& round, const Version& builds_own, LedgerPage& page) {
  std::set<Version> releases;
  bool is_configured = !cache_of(page.folder).empty();
  for (const JournalEntry& entry : round.journal) {
    if (entry.release.empty() || entry.is_probe || entry.outputs.empty()) continue;
    releases.insert(entry.release);
    is_configured = is_configured || lies_in_configured_folder(entry.folder);
  }

  page.terms.release = builds_own;
  if (!releases.empty()) page.terms.release = releases.size() == 1 ? *releases.begin() : Version{};
  page.terms.is_builds_own =
      !releases.empty() && page.terms.release == builds_own && !is_configured;
}

// An installer copies what it has built, and uv goes by its own notes ever after.
std::vector<BuiltFile> packages_built_in(const Machine& machine, const Round& round,
                                         const LedgerPage& page) {
  Words signs{"\"dir_info\"", "\"vcs_info\""};
  for (const auto& output : round.written_names) signs.push_back(output + ",");

  std::vector<BuiltFile> packages;
  for (const auto& folder : find_python(machine, round.command).package_folders) {
    for (const auto& record : os::expand_pattern(folder / "*.dist-info/RECORD")) {
      const auto stamp = os::stamp_of(record);
      if (!stamp || !page.period.holds(stamp->time)) continue;

      const std::string origin =
          os::read_file(record.parent_path() / "direct_url.json").value_or("");
      if (contains_any(origin + os::read_file(record).value_or(""), signs))
        packages.push_back(
            {os::real_path(record), page.folder, FileKind::package, *stamp, "", true});
    }
  }
  return packages;
}

void add_witness(std::vector<Witness>& witnesses, const fs::path& file) {
  if (const auto stamp = os::stamp_of(file)) witnesses.push_back({os::real_path(file), *stamp});
}

}  // namespace

Project::Project(const Machine& machine, const BuildCommand& command)
    : machine_(machine), command_(command), folder_(os::real_path(command.build_folder)) {
  const os::Environment& environment = machine.environment();
  migrate_old_records(environment, folder_);
  const std::vector<LedgerPage> running = settle_other_rounds(environment);

  pages_ = read_ledger(environment, Shelf::changed);
  if (!command.builds_elsewhere) adopt_copied_pages();
  append(pages_, running);
  if (!command.builds_elsewhere) append(pages_, read_ledger(environment, Shelf::as_given, folder_));
  std::ranges::stable_sort(pages_, {}, [](const LedgerPage& page) { return page.period.to; });
}

// A page and its copies have the same period.
void Project::adopt_copied_pages() {
  std::set<os::Moment> own;
  for (const LedgerPage& page : pages_) {
    if (page.folder == folder_) own.insert(page.period.to);
  }

  for (size_t i = 0, count = pages_.size(); i < count; ++i) {
    if (own.contains(pages_[i].period.to)) continue;
    auto copy = page_for_copy(pages_[i], folder_);
    if (!copy) continue;

    own.insert(copy->period.to);
    write_page(machine_.environment(), *copy);
    if (copy->terms.is_chosen) mark_folder(machine_.environment(), folder_);
    pages_.push_back(*std::move(copy));
  }
}

const LedgerPage* Project::remembered(const Profile& profile) const {
  return remembered_page(pages_, machine_, command_, profile);
}

std::set<fs::path> Project::files_of_same_command() const {
  std::set<fs::path> files;
  for (const LedgerPage& page : pages_) {
    if (page.folder != folder_ || page.command != digest(command_.words)) continue;
    for (const BuiltFile& file : page.files) {
      if (has(std::array{FileKind::gpu_code, FileKind::linked}, file.kind) && file.is_unchanged())
        files.insert(file.path);
    }
  }
  return files;
}

void Project::read_as_given_pages() {
  if (std::exchange(has_as_given_pages_, true)) return;

  std::erase_if(pages_,
                [](const LedgerPage& page) { return page.is_as_given() && !page.place.empty(); });
  append(pages_, read_ledger(machine_.environment(), Shelf::as_given));
  std::ranges::stable_sort(pages_, {}, [](const LedgerPage& page) { return page.period.to; });
}

std::vector<const LedgerPage*> Project::pages_of_folder() const {
  std::vector<const LedgerPage*> pages;
  for (const LedgerPage& page : pages_) {
    if (lies_in(page.folder, folder_) || lies_in(folder_, page.folder)) pages.push_back(&page);
  }
  return pages;
}

Terms Project::terms_of(const RoundPlan& plan) const {
  Terms terms{.is_chosen = plan.toolkit && plan.chooses_toolkit(),
              .only_arch = gpus_meant(machine_, plan.profile.text(Key::only_arch)),
              .add_arch = gpus_meant(machine_, plan.profile.text(Key::add_arch)),
              .wants_cuda = plan.changes.cures.has(Repair::cuda_wanted),
              .has_run_paths = plan.changes.cures.has(Repair::run_path),
              .torch = torch_of(machine_, command_)};
  if (terms.add_arch.empty() && plan.changes.cures.has(Repair::gpu_code))
    terms.add_arch = gpus_meant(machine_, "native");
  if (plan.toolkit && terms.is_chosen) terms.release = plan.toolkit->version.release();
  if (!terms.is_chosen && !pages_.empty()) terms.release = own_release(machine_, command_);
  terms.is_builds_own = !terms.is_chosen && !terms.release.empty();

  for (const auto& name : plan.changes.cures.values(Repair::ports)) {
    const Port* port = find_port(name);
    if (port != nullptr && port->is_for_all_files()) terms.ports.push_back(name);
  }
  std::ranges::sort(terms.ports);
  for (const auto& [name, value] : plan.changes.cures.variables()) {
    if (contains(name, "ARCH")) terms.variables[name] = value;
  }
  return terms;
}

// The user has changed the toolkit or torch since. The files stay where they are, so that no
// command which works bare can miss one, and the build tool is only asked to make them anew.
bool Project::is_outdated(const LedgerPage& page) const {
  const auto is_left = [&](const BuiltFile& file) {
    return staleness_of(file, page.terms, terms_) != Staleness::none && file.is_unchanged();
  };
  return page.is_as_given() && page.folder == folder_ && std::ranges::any_of(page.files, is_left);
}

void Project::choose_what_to_doubt(const RoundPlan& plan, FileRules& rules) {
  const bool has_moved = terms_.is_chosen && (!rules.toolkit.replaced.empty() ||
                                              own_toolkits(machine_, command_).empty());
  const Cures& cures = plan.changes.cures;
  const bool adds_code = plan.profile.is_from_variable(Key::add_arch) ||
                         cures.has(Repair::gpu_code) || terms_.wants_cuda;
  const bool has_other_terms =
      has_moved || adds_code || !terms_.ports.empty() || cures.has(Repair::from_source);
  if (has_other_terms || terms_.is_chosen || !terms_.add_arch.empty() ||
      may_have_unlisted_files(pages_of_folder(), terms_))
    read_as_given_pages();

  const std::vector<const LedgerPage*> pages = pages_of_folder();
  const bool has_unlisted =
      may_have_unlisted_files(pages, terms_) ||
      std::ranges::any_of(pages, [this](const auto* page) { return is_outdated(*page); });
  if (!has_other_terms && !has_unlisted) return;

  std::vector<Period>& periods = rules.links.periods;
  periods = fitting_periods(pages, terms_);
  const auto is_proven = [&](os::Moment time) {
    return std::ranges::any_of(periods, [&](const Period& period) { return period.holds(time); });
  };

  bool has_built_so = false;
  bool has_strangers = false;
  for (const LedgerPage* page : pages) {
    if (!is_proven(page->period.to)) continue;
    has_built_so = has_built_so || (page->has_succeeded && page->command == rules.draft.command);

    for (const BuiltFile& file : page->files) {
      const auto stamp = os::stamp_of(file.path);
      has_strangers = has_strangers || (stamp && !is_proven(stamp->time));
    }
  }

  periods.push_back({rules.draft.period.from, std::numeric_limits<os::Moment>::max()});
  rules.tools.doubts_unseen = true;
  rules.tools.expects_unseen = !has_built_so || has_strangers || has_unlisted;
  if (has_other_terms)
    rules.tools.terms = digest({terms_.release.text(), terms_.add_arch, join(terms_.ports, " ")});
}

void Project::list_stale_files(FileRules& rules) const {
  for (const LedgerPage& page : pages_) {
    if (page.is_as_given() && rules.draft.is_as_given()) continue;

    for (const BuiltFile& file : page.files) {
      const Staleness staleness = staleness_of(file, page.terms, terms_);
      if (staleness == Staleness::none) continue;
      rules.tools.stale.push_back(
          {file, staleness, page.folder, page.period, page.command, page.is_pythons});

      if (page.is_as_given() || file.kind == FileKind::package) continue;
      if (staleness == Staleness::other_toolkit && !page.terms.release.empty())
        rules.links.unfit.push_back({file.stamp, file.digest, page.terms.release});
      if (staleness != Staleness::trimmed) continue;

      rules.links.unfit.push_back({file.stamp, file.digest});
      const bool is_near =
          lies_in(page.folder, folder_.parent_path()) || lies_in(folder_, page.folder);
      if (command_.is_known && is_near && os::stamp_of(file.path))
        rules.links.trimmed.push_back(file);
    }
  }
}

FileRules Project::rules_for(const RoundPlan& plan) {
  terms_ = terms_of(plan);
  const os::Moment began = os::now();
  FileRules rules{.draft = {.folder = folder_,
                            .command = digest(command_.words),
                            .is_pythons = command_.has(Trait::python),
                            .period = {began, began},
                            .terms = terms_,
                            .changes = plan.changes},
                  .links = {.began = began},
                  .tools = {.command = command_.words,
                            .working_folder = machine_.state.working_folder,
                            .began = began,
                            .has_chosen_toolkit = terms_.is_chosen,
                            .own_configures = own_configures_}};

  if (plan.toolkit && terms_.is_chosen) {
    rules.toolkit = {.release = terms_.release,
                     .includes = plan.toolkit->parts.includes,
                     .libraries = plan.toolkit->parts.libraries};
    add_replaced_toolkits(machine_, plan, rules.toolkit);
  }

  for (const LedgerPage* page :
       terms_.only_arch.empty() ? decltype(pages_of_folder()){} : pages_of_folder()) {
    const auto is_left = [](const BuiltFile& file) {
      return file.is_trimmed && file.is_unchanged();
    };
    if (page->terms.only_arch == terms_.only_arch && std::ranges::any_of(page->files, is_left))
      rules.draft.has_trimmed_code = true;
  }

  if (!plan.profile.allows(Repair::fresh_files)) return rules;
  choose_what_to_doubt(plan, rules);
  list_stale_files(rules);
  rules.links.own_release = terms_.release;

  rules.output_folders = {folder_, machine_.state.working_folder};
  for (const LedgerPage* page : pages_of_folder()) {
    for (const BuiltFile& file : page->files) rules.output_folders.insert(file.path.parent_path());
  }
  return rules;
}

void Project::add_memory(const RoundPlan& plan, const Round& round, LedgerPage& page) {
  for (const JournalEntry& entry : round.journal) {
    // Ports that compiles have turned on for themselves are the next run's from the start.
    for (const Reason& repair : entry.repairs) {
      if (page.changes.cures.has(Repair::ports) && find_port(repair.subject) != nullptr)
        page.changes.cures.add({Repair::ports, repair.subject});
    }
    if (entry.event == Event::failed && !entry.source.empty() && !entry.is_probe)
      add_witness(failed_sources_, fs::absolute(entry.source, entry.folder));
  }

  page.grounds = grounds_of(machine_, command_, plan.profile, page.changes.cures);
  page.assignments = assignments_of(command_, page.changes.cures);
  page.checks = plan.checks;
  page.installations = installations_of(plan, machine_.environment());

  for (const auto& folder : round.configured) add_witness(page.witnesses, cache_of(folder));
  if (command_.step(BuildTool::configure) != nullptr) {
    for (const char* name : {"config.status", "config.mak", "config.mk", "Makefile"})
      add_witness(page.witnesses, folder_ / name);
  }
  page.has_configured = !page.witnesses.empty();
  if (page.has_configured || page.has_left_files()) return;

  page.witnesses = failed_sources_;
  for (const auto& word : command_.words) add_witness(page.witnesses, word);
  for (const char* name : {"Makefile", "setup.py"})
    add_witness(page.witnesses, command_.source_folder / name);
}

// A file that comes out the same under both terms is not stale under either.
void Project::forget_what_fits_both(const LedgerPage& fresh) {
  std::multimap<std::uint64_t, const BuiltFile*> by_size;
  for (const BuiltFile& file : fresh.files) by_size.emplace(file.stamp.size, &file);

  for (LedgerPage& page : pages_) {
    const auto is_made_again = [&](const BuiltFile& old) {
      if (old.digest.empty() || staleness_of(old, page.terms, terms_) == Staleness::none)
        return false;
      const auto [first, last] = by_size.equal_range(old.stamp.size);
      return std::any_of(first, last,
                         [&](const auto& each) { return old.is_at(each.second->path); });
    };
    if (std::erase_if(page.files, is_made_again) > 0 && !page.place.empty())
      write_page(machine_.environment(), page);
  }
}

void Project::note(const RoundPlan& plan, const Round& round, LedgerPage page) {
  const os::Environment& environment = machine_.environment();
  own_configures_ = round.own_configures;
  folder_ = page.folder = os::real_path(command_.build_folder);

  if (page.has_trimmed_code && page.is_pythons)
    append(page.files, packages_built_in(machine_, round, page));
  if (page.files.empty() && plan.changes.empty() && page.prebuilt.empty()) {
    if (!round.status.ok()) add_memory(plan, round, page);
    return;
  }

  // The dates of a file server need not follow this machine's clock.
  for (const BuiltFile& file : page.files) {
    if (file.is_doubtful) continue;
    page.period = {std::min(page.period.from, file.stamp.time),
                   std::max(page.period.to, file.stamp.time)};
  }

  page.has_succeeded = round.status.ok();
  if (!terms_.is_chosen) note_release(round, own_release(machine_, command_), page);
  add_memory(plan, round, page);
  forget_what_fits_both(page);

  if (!write_page(environment, page) && !page.is_as_given())
    os::print_error(render({.code = "cannot-write",
                            .summary = "cannot write to the ledger",
                            .help = {{"build from clean before the next run"}}},
                           "warning"));
  if (terms_.is_chosen && !page.files.empty()) mark_folder(environment, folder_);
  prune_ledger(environment, page.is_as_given() ? Shelf::as_given : Shelf::changed);
  pages_.push_back(std::move(page));
}

bool Project::is_broken_by_edit(const RoundPlan& plan, const Round& round) {
  read_as_given_pages();

  for (const LedgerPage& page : std::views::reverse(pages_)) {
    if (page.folder != folder_ || !page.has_succeeded || page.files.empty()) continue;
    if (page.grounds != grounds_of(machine_, command_, plan.profile, page.changes.cures))
      return false;

    // Ports that have built the folder before are no new ones.
    if (page.changes.cures.has(Repair::ports) && !plan.changes.cures.has(Repair::ports))
      return false;

    const auto is_edited = [&](const fs::path& source) {
      const os::Moment time = os::stamp_of(source).value_or(os::FileStamp{}).time;
      return time > page.period.to && time < started_;
    };
    return page.command == digest(command_.words) || std::ranges::any_of(round.inputs, is_edited);
  }
  return false;
}

std::optional<Finding> Project::overlooked_stale_file(const FileRules& rules) const {
  const auto makefile = os::stamp_of(folder_ / "Makefile");
  if (command_.is_shell_line || command_.step(BuildTool::make) == nullptr || !makefile ||
      !cache_of(folder_).empty())
    return {};

  for (const StaleFile& stale : rules.tools.stale) {
    const BuiltFile& file = stale.file;
    const bool is_made_by_it = stale.command == rules.draft.command &&
                               stale.build_folder == folder_ &&
                               makefile->time < stale.period.from && os::is_file(file.source);
    if (!is_made_by_it || file.kind != FileKind::gpu_code || os::stamp_of(file.path) != file.stamp)
      continue;

    return Finding{
        .code = "stale-file",
        .summary = fmt::format("{} must be made anew, since {}, and make does not look at it",
                               file.path.string(), describe(stale.staleness)),
        .notes = {"its rule has another target, such as a stamp"},
        .help = {{"build from clean, or delete that file and its rule's target"}}};
  }
  return {};
}

fs::path Project::trimmed_package_data() const {
  const auto installs = [](const BuildStep& step) {
    return step.has(Trait::python) && !step.cleans;
  };
  if (command_.builds_elsewhere || std::ranges::none_of(command_.steps, installs)) return {};

  for (const LedgerPage& page : pages_) {
    for (const BuiltFile& file : page.is_pythons ? std::vector<BuiltFile>{} : page.files) {
      if (staleness_of(file, page.terms, terms_) != Staleness::trimmed) continue;
      for (fs::path at = file.path; lies_in(at, folder_) && at != folder_; at = at.parent_path()) {
        if (os::is_file(at / "__init__.py") && file.is_unchanged()) return file.path;
      }
    }
  }
  return {};
}

Words Project::trimmed_packages() const {
  const Words named = texts_of(command_.words, package_in);

  Words packages;
  for (const LedgerPage& page : pages_) {
    for (const BuiltFile& file : page.files) {
      if (file.kind != FileKind::package ||
          staleness_of(file, page.terms, terms_) == Staleness::none)
        continue;
      const std::string name = package_at(file.path).name;
      if (has(named, name) && file.is_unchanged() &&
          lies_in(file.path, os::real_path(find_python(machine_, command_.words).prefix)))
        add_once(packages, name);
    }
  }
  return packages;
}

}  // namespace nvccw
