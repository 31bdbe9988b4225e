#include "driver/trial/cache.hpp"

#include <boost/filesystem/operations.hpp>
#include <ctime>

#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/locks.hpp"

namespace nvccw {
namespace {

constexpr size_t checksum_size = 32;

// A file is a checksum and then CBOR, which unlike JSON holds paths in any encoding.
std::string encode(const Cache::Entry& entry) {
  Words stamps;
  for (const auto& path : entry.watched) stamps.push_back(os::stamp(path));
  std::string body;
  Json::to_cbor({{"value", entry.value},
                 {"watched", entry.watched},
                 {"stamps", digest(stamps)},
                 {"expires", std::time(nullptr) + entry.lifetime.count()}},
                body);
  return digest({body}) + body;
}

std::optional<Json> read_current(const fs::path& file) {
  const std::string bytes = os::read_file(file).value_or("");
  if (bytes.size() <= checksum_size || !os::is_protected(file)) return {};
  const std::string body = bytes.substr(checksum_size);
  if (!bytes.starts_with(digest({body}))) return {};
  Json stored = Json::from_cbor(body);
  Words stamps;
  for (const auto& path : stored["watched"]) stamps.push_back(os::stamp(path.get<fs::path>()));
  if (stored["stamps"] != digest(stamps) || stored["expires"] < std::time(nullptr)) return {};
  return std::move(stored["value"]);
}

void remove_expired_entries(const fs::path& folder) {
  const std::time_t oldest = std::time(nullptr) - keep_for_good.count();
  for (const auto& file : os::list_folder(folder)) {
    boost::system::error_code error;
    if (fs::last_write_time(file, error) < oldest && !error) fs::remove(file, error);
  }
}

}  // namespace

Cache::Cache(const os::ProcessState& state) : build_(NVCCW_VERSION + os::stamp(state.self)) {
  for (const auto& folder :
       {os::user_cache_folder(state.environment), os::homeless_folder(state.environment)}) {
    if (!folder.empty()) folders_.push_back(folder / "answers");
  }
}

Json Cache::remember(std::string_view kind, Words key,
                     const std::function<Entry()>& compute) const {
  key.push_back(build_);
  // The user's own folder tells apart their homes in the shared fallback.
  key.push_back(folders_.front().string());
  const std::string name = std::string(kind) + "-" + digest(key);
  const auto look_up = [&]() -> std::optional<Json> {
    for (const auto& folder : folders_) {
      if (auto value = read_current(folder / name)) return value;
    }
    return {};
  };
  if (auto value = look_up()) return *std::move(value);

  const auto usable = std::find_if(folders_.begin(), folders_.end(), os::prepare_private_folder);
  if (usable == folders_.end()) return compute().value;
  const os::FileLock lock(*usable / (name + ".lock"));
  if (auto value = look_up()) return *std::move(value);

  Entry entry = compute();
  if (entry.lifetime == do_not_keep) return std::move(entry.value);
  const std::string bytes = encode(entry);
  // A full disk sends the entry on to the next folder.
  const auto stored = std::find_if(usable, folders_.end(), [&](const fs::path& folder) {
    return os::prepare_private_folder(folder) && os::write_file(folder / name, bytes);
  });
  if (stored != folders_.end() && name.ends_with('0')) remove_expired_entries(*stored);
  return std::move(entry.value);
}

}  // namespace nvccw
