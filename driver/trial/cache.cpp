#include "driver/trial/cache.hpp"

#include <boost/filesystem/operations.hpp>
#include <ctime>

#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/locks.hpp"

namespace nvccw {
namespace {

constexpr size_t checksum_size = 32;

struct Validity {
  std::time_t expires = 0;
  std::vector<fs::path> watched;
  std::string stamps;
};
NVCCW_RECORD(Validity, expires, watched, stamps)

std::string digest_of_stamps(const std::vector<fs::path>& files) {
  Words stamps;
  for (const auto& file : files) stamps.push_back(os::stamp(file));
  return digest(stamps);
}

// The name is in the sum, so that no other build's entry or other kind's can pass for this one.
std::string checksum(const std::string& name, std::string_view body) {
  return digest({name, digest_of_bytes(body)});
}

// A file is a checksum, a Validity and the value.
std::string encode(const std::string& name, const Cache::Entry<std::string>& entry) {
  const Validity validity{std::time(nullptr) + entry.lifetime.count(), entry.watched,
                          digest_of_stamps(entry.watched)};
  const std::string body = to_record(validity) + entry.value;
  return checksum(name, body) + body;
}

std::optional<std::string> read_current(const fs::path& file) {
  std::string bytes = os::read_file(file).value_or("");
  if (bytes.size() <= checksum_size || !os::is_protected(file)) return {};
  // Never copied, since each new page of the heap costs a warm call a fault.
  const auto body = std::string_view(bytes).substr(checksum_size);
  if (!bytes.starts_with(checksum(file.filename().string(), body))) return {};
  RecordReader reader(body);
  const auto validity = reader.next<Validity>();
  const bool is_current = validity.expires >= std::time(nullptr) &&
                          validity.stamps == digest_of_stamps(validity.watched);
  if (!is_current) return {};
  bytes.erase(0, bytes.size() - reader.rest().size());
  return bytes;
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

std::string Cache::remember_record(std::string_view kind, Words key,
                                   const std::function<Entry<std::string>()>& compute) const {
  key.push_back(build_);
  // The user's own folder tells apart their homes in the shared fallback.
  key.push_back(folders_.front().string());
  const std::string name = std::string(kind) + "-" + digest(key);
  const auto look_up = [&]() -> std::optional<std::string> {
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

  Entry<std::string> entry = compute();
  if (entry.lifetime == do_not_keep) return std::move(entry.value);
  const std::string bytes = encode(name, entry);
  // A full disk sends the entry on to the next folder.
  const auto stored = std::find_if(usable, folders_.end(), [&](const fs::path& folder) {
    return os::prepare_private_folder(folder) && os::write_file(folder / name, bytes);
  });
  if (stored != folders_.end() && name.ends_with('0')) remove_expired_entries(*stored);
  return std::move(entry.value);
}

}  // namespace nvccw
