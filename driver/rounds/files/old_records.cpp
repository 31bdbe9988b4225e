#include "driver/rounds/files/old_records.hpp"

#include <boost/filesystem/operations.hpp>
#include <set>

#include "driver/store/content_folders.hpp"

namespace nvccw {
namespace {

constexpr size_t largest_record = size_t{1} << 30U;
// 0.2 gave this date to the files that were to be made anew.
constexpr os::Moment backdated = 1'000'000'000;

void add_recorded_file(LedgerPage& page, const fs::path& path) {
  const auto stamp = os::stamp_of(path);
  if (!stamp || stamp->time > page.period.to) return;

  if (path.filename() == "CMakeCache.txt" || path.filename() == "coredata.dat") {
    page.witnesses.push_back({path, *stamp});
    page.has_configured = true;
    return;
  }

  if (path.extension() == ".d") return;

  const bool is_backdated = stamp->time == backdated;
  if (!is_backdated) page.period.from = std::min(page.period.from, stamp->time);
  page.files.push_back({os::real_path(path), page.folder, FileKind::gpu_code, *stamp,
                        os::file_digest(path), page.has_trimmed_code, is_backdated});
}

// Version 1 had a field for each kind of cure.
Changes changes_of_old_record(Json written) {
  const Json old = written.value("cures", Json::object());
  written.erase("cures");
  auto changes = written.get<Changes>();

  Cures& cures = changes.cures;
  const std::map<std::string, Repair> switches{{"toolkit", Repair::other_toolkit},
                                               {"toolkit_folders", Repair::toolkit_folders},
                                               {"compiler", Repair::other_compiler},
                                               {"repairs", Repair::facade},
                                               {"active_torch", Repair::active_torch}};
  for (const auto& [field, repair] : switches) {
    if (old.value(field, false)) cures.add({repair});
  }

  for (const auto& range : old.value("releases", std::vector<ReleaseRange>{}))
    cures.add(cure_by_toolkit(range));
  for (const auto& [name, value] : old.value("variables", std::map<std::string, std::string>{}))
    cures.add({Repair::build_variables, value, name});
  for (const auto& folder : old.value("program_folders", std::vector<fs::path>{}))
    cures.add({Repair::build_variables, folder.string(), "PATH"});
  cures.add_each(Repair::supplied_libraries, old.value("libraries", Words{}));
  cures.add_each(Repair::ports, old.value("ports", Words{}));
  return changes;
}

// In `cmake --build --preset NAME`, 0.2 took the option for a folder below the project's.
bool is_of_preset(const fs::path& recorded) {
  return recorded.filename().string().starts_with("--preset");
}

// Each record lies under two names: a digest of its folder's path, and one of its inode.
fs::path folder_of_record(const fs::path& file, const fs::path& recorded, const fs::path& here) {
  if (file.stem() == digest({recorded.string()})) {
    const fs::path folder = is_of_preset(recorded) ? recorded.parent_path() : recorded;
    return os::is_folder(folder) ? folder : fs::path();
  }

  const auto has_inode = [&](const fs::path& folder) {
    return os::is_folder(folder) && file.stem() == digest({os::file_identity(folder)});
  };
  if (has_inode(recorded)) return recorded;
  for (fs::path at = here; at.has_relative_path(); at = at.parent_path()) {
    if (has_inode(at)) return at;
  }
  return {};
}

}  // namespace

std::optional<LedgerPage> page_of_old_record(const std::string& text, os::Moment written,
                                             const fs::path& folder) try {
  const Json record = Json::parse(text);
  if (record.at("version") != 1) return {};

  const auto recorded = record.at("folder").get<fs::path>();
  LedgerPage page{.folder = folder.empty() ? recorded : folder,
                  .period = {written, written},
                  .has_trimmed_code = record.value("is_fast", false),
                  .is_partial = true,
                  .changes = changes_of_old_record(record.value("changes", Json::object())),
                  .installations = record.value("library_prefixes", std::vector<fs::path>{})};
  page.installations.push_back(record.value("toolkit", fs::path()));
  page.terms.release = record.value("release", Version{});
  page.terms.is_chosen = !page.terms.release.empty();
  page.terms.add_arch = record.value("added_architectures", "");
  if (page.has_trimmed_code) page.terms.only_arch = "unknown";

  const fs::path base = is_of_preset(recorded) ? page.folder / recorded.filename() : page.folder;
  for (const auto& name : record.value("files", std::vector<fs::path>{}))
    add_recorded_file(page, fs::absolute(name, base).lexically_normal());
  page.has_succeeded = !record.value("is_unfinished", false) && !page.files.empty();
  return page;
} catch (const Json::exception&) {
  return {};
}

void migrate_old_records(const os::Environment& environment, const fs::path& here) {
  std::set<fs::path> done;
  for (const auto& data : data_folders(environment)) {
    for (const auto& file : os::list_folder(data / project_records_folder)) {
      if (!os::is_protected(file)) continue;
      const std::string text = os::read_file(file, largest_record).value_or("");
      const Json record = Json::parse(text, nullptr, false);
      if (!record.is_object() || !record.value("folder", Json()).is_string()) continue;

      const fs::path folder = folder_of_record(file, record.at("folder").get<fs::path>(), here);
      if (folder.empty()) continue;
      const os::Moment written = os::stamp_of(file).value_or(os::FileStamp{}).time;
      auto page = page_of_old_record(text, written, os::real_path(folder));

      boost::system::error_code ignored;
      if (page && (!done.insert(folder).second || write_page(environment, *page))) {
        if (page->terms.is_chosen) mark_folder(environment, page->folder);
        fs::remove(file, ignored);
      }
    }

    // Only an empty folder goes.
    boost::system::error_code ignored;
    fs::remove(data / project_records_folder, ignored);
  }
}

}  // namespace nvccw
