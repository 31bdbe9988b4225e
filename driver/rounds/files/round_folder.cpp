#include "driver/rounds/files/round_folder.hpp"

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

#include "driver/os/folders.hpp"
#include "driver/os/process.hpp"
#include "driver/rounds/files/built_files.hpp"
#include "driver/store/content_folders.hpp"

namespace nvccw {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AsideFile, path, staleness)

namespace {

constexpr const char* draft_name = "page.json";
constexpr const char* aside_name = "aside";
constexpr std::chrono::milliseconds at_once{0};

// A lock may hold on one machine alone, while several share the home folder.
constexpr os::Moment longest_run = os::Moment{7} * 24 * 3600 * 1'000'000'000;

std::string machine_prefix() { return digest({os::machine_name()}).substr(0, 8) + "-"; }

fs::path lock_of(fs::path round) { return round.concat(".lock"); }

std::vector<fs::path> places_for_rounds(const os::Environment& environment) {
  std::vector<fs::path> places = data_folders(environment);
  for (auto& place : places) place /= rounds_folder;
  return places;
}

bool has_room(const fs::path& folder) {
  constexpr std::uintmax_t room_for_a_journal = std::uintmax_t{4} << 20U;
  boost::system::error_code error;
  return fs::space(folder, error).available >= room_for_a_journal || error;
}

// False where a file is left, as on a full disk.
bool put_back(const fs::path& round, std::vector<AsideFile>& aside) {
  bool is_done = true;
  for (const auto& note : os::list_folder(round / aside_name)) {
    const fs::path kept = fs::path(note).replace_extension();
    if (note.extension() != ".json" || !os::is_file(kept)) continue;

    auto file = Json::parse(os::read_file(note).value_or("")).get<AsideFile>();
    boost::system::error_code ignored;
    file.is_remade = fs::exists(fs::symlink_status(file.path, ignored));

    // A build that has removed the folder has meant the file too.
    if (!os::is_folder(file.path.parent_path())) continue;
    if (!file.is_remade && !os::move_file(kept, file.path)) is_done = false;
    aside.push_back(file);
  }
  return is_done;
}

// A program or a library may hold any of the trimmed code.
void mark_what_links_trimmed_code(LedgerPage& page, const std::vector<JournalEntry>& journal) {
  const auto has_trimmed = [](const JournalEntry& entry) {
    return !entry.trimmed.left_out.empty();
  };
  page.has_trimmed_code = page.has_trimmed_code || std::ranges::any_of(journal, has_trimmed);
  if (!page.has_trimmed_code) return;

  for (BuiltFile& file : page.files)
    file.is_trimmed = file.is_trimmed || file.kind == FileKind::linked;
}

std::optional<LedgerPage> page_so_far(const fs::path& round) {
  auto page = parse_page(os::read_file(round / draft_name).value_or(""), {});
  if (!page) return {};

  const std::vector<JournalEntry> journal = Journal(round).entries();
  const bool is_plain = page->is_as_given();
  page->files = built_files(journal, read_sightings(round), page->period.from);
  mark_what_links_trimmed_code(*page, journal);

  // A plain round makes what a bare build would, so an earlier file that passes for its own is fit.
  if (is_plain) {
    for (BuiltFile& file : page->files) file.is_doubtful = false;
  }

  page->period.to = os::now();
  return page;
}

void add_digests(LedgerPage& page) {
  if (page.is_as_given()) {
    std::erase_if(page.files, [](const BuiltFile& file) { return file.path.empty(); });
    return;
  }

  for (BuiltFile& file : page.files) {
    if (!file.path.empty()) file.digest = os::file_digest(file.path);
  }
}

// An edit or a bare build that follows at once must not pass for the round's work. Only a round
// that has changed something is worth the wait for a whole second.
void await_later_dates(const LedgerPage& page) {
  if (page.is_as_given()) {
    if (!page.files.empty()) os::await_file_clock(page.period.to);
    return;
  }

  std::set<fs::path> places{page.folder};
  for (const BuiltFile& file : page.files) places.insert(file.path.parent_path());
  os::await_file_clock(page.period.to, places);
}

os::Moment last_sign_of_life(const fs::path& round) {
  os::Moment last = 0;
  for (const auto& entry : fs::recursive_directory_iterator(round))
    last = std::max(last, os::stamp_of(entry.path()).value_or(os::FileStamp{}).time);
  return last;
}

void remove_round(const fs::path& round) {
  boost::system::error_code ignored;
  fs::remove_all(round, ignored);
  fs::remove(lock_of(round), ignored);
}

// What was written after its last sign of life may as well be the work of a bare build.
void settle_abandoned(const os::Environment& environment, const fs::path& round) {
  std::optional<LedgerPage> page = page_so_far(round);
  if (page && !page->files.empty() && !page->is_as_given()) {
    page->period.to = last_sign_of_life(round);
    for (BuiltFile& file : page->files)
      file.is_doubtful = file.is_doubtful || file.stamp.time > page->period.to;
    add_digests(*page);
    if (!write_page(environment, *page)) return;
  }

  std::vector<AsideFile> aside;
  boost::system::error_code ignored;
  fs::remove(round / draft_name, ignored);
  if (put_back(round, aside)) remove_round(round);
}

bool may_be_abandoned(const fs::path& round) {
  const os::Moment began = os::stamp_of(lock_of(round)).value_or(os::FileStamp{}).time;
  return round.filename().string().starts_with(machine_prefix()) || os::now() - began > longest_run;
}

}  // namespace

void set_aside(const fs::path& round, const fs::path& file, Staleness staleness) {
  const fs::path kept = round / aside_name / digest({file.string()});
  const os::FileLock lock(round / "aside.lock", std::chrono::minutes(10));
  if (!os::is_file(file)) return;

  // The note comes first, so that no kill can leave a file whose place is unknown.
  if (os::write_file(fs::path(kept).concat(".json"), json_text(AsideFile{file, staleness})) &&
      os::move_file(file, kept))
    return;
  throw Failure({.code = "stale-file",
                 .summary = file.string() + " must be made anew, since " + describe(staleness),
                 .notes = {"it cannot be moved to " + kept.parent_path().string()},
                 .help = {{"delete that file, or build from clean"}}});
}

RoundFolder::RoundFolder(const os::Environment& environment, const LedgerPage& draft)
    : environment_(environment) {
  for (const auto& place : places_for_rounds(environment)) {
    if (!os::prepare_private_folder(place)) continue;
    path_ = place / (machine_prefix() + os::unused_name_in("").string());
    lock_ = std::make_unique<os::FileLock>(lock_of(path_), at_once);

    // Where a file system has no locks, another run would take this one for killed.
    const bool is_locked = os::FileLock(lock_of(path_), at_once).gave_up();
    if (is_locked && os::prepare_private_folder(path_) && has_room(path_) &&
        os::write_file(path_ / draft_name, page_text(draft)))
      return;
    remove_round(path_);
  }

  throw OwnFault({.code = "no-data-folder",
                  .summary = "nvccw has no folder in which it can keep what it sees of a build",
                  .help = {{"free some space in the home folder or in /tmp"}}});
}

RoundFolder::~RoundFolder() {
  try {
    // The page of a closed round is in the ledger.
    boost::system::error_code ignored;
    if (is_closed_) fs::remove(path_ / draft_name, ignored);
    settle_abandoned(environment_, path_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run settles it
  }
}

RoundFiles RoundFolder::close() {
  RoundFiles files{.page = page_so_far(path_).value_or(LedgerPage{})};
  add_digests(files.page);
  await_later_dates(files.page);
  put_back(path_, files.aside);
  is_closed_ = true;
  return files;
}

bool can_keep_rounds(const os::Environment& environment) try {
  const RoundFolder trial(environment, {});
  return true;
} catch (const OwnFault&) {
  return false;
}

std::vector<LedgerPage> settle_other_rounds(const os::Environment& environment) {
  std::vector<LedgerPage> pages;
  for (const auto& place : places_for_rounds(environment)) {
    for (const auto& round :
         os::is_protected(place) ? os::list_folder(place) : std::vector<fs::path>{}) {
      if (!os::is_folder(round)) continue;

      const os::FileLock lock(lock_of(round), at_once);
      if (!lock.gave_up() && may_be_abandoned(round)) {
        settle_abandoned(environment, round);
        continue;
      }

      const auto draft = parse_page(os::read_file(round / draft_name).value_or(""), {});
      if (!draft || (draft->is_as_given() && draft->terms.only_arch.empty())) continue;
      if (auto page = page_so_far(round)) pages.push_back(*std::move(page));
    }
  }
  return pages;
}

}  // namespace nvccw
