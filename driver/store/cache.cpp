#include "driver/store/cache.hpp"

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <memory>

#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/locks.hpp"

namespace nvccw {
namespace {

// A file is a checksum, the answer's Inputs and its value.
constexpr size_t checksum_size = 32;

// The name is in the sum, so that no other build's entry or other kind's can pass for this one.
std::string checksum(const std::string& name, std::string_view body) {
  return digest({name, digest_of_bytes(body)});
}

void remove_expired_entries(const fs::path& folder) {
  const std::time_t now = std::time(nullptr);
  for (const auto& file : os::list_folder(folder)) {
    boost::system::error_code error;
    if (fs::last_write_time(file, error) > now - keep_briefly.count()) continue;

    const std::string head = os::read_file(file, checksum_size + sizeof now).value_or("");
    const bool is_entry = head.size() == checksum_size + sizeof now;
    if (!is_entry ||
        RecordReader(std::string_view(head).substr(checksum_size)).next<std::time_t>() < now) {
      fs::remove(file, error);
    }
  }
}

}  // namespace

Cache::Cache(const os::ProcessState& state)
    : environment_(state.environment), build_(NVCCW_VERSION + os::file_version(state.self)) {
  for (const auto& folder :
       {os::user_cache_folder(environment_), os::homeless_folder(environment_)}) {
    if (!folder.empty()) folders_.push_back(folder / "answers");
  }
}

std::string Cache::name_for(std::string_view kind, const Words& key) const {
  // The user's own folder tells apart their homes in the shared fallback.
  return std::string(kind) + "-" + digest({digest(key), build_, folders_.front().string()});
}

std::optional<std::string> Cache::look_up(const std::string& name) const {
  for (const auto& folder : folders_) {
    std::string bytes;
    {
      const os::UnloggedReads unlogged;
      bytes = os::read_file(folder / name).value_or("");
    }
    if (bytes.size() <= checksum_size || !os::is_protected(folder / name)) continue;

    const auto body = std::string_view(bytes).substr(checksum_size);
    if (!bytes.starts_with(checksum(name, body))) continue;

    RecordReader reader(body);
    const auto inputs = reader.next<os::Inputs>();
    if (!inputs.still_hold(environment_)) continue;

    os::note_inputs(inputs);
    return std::string(reader.rest());
  }
  return {};
}

void Cache::store(const std::string& name, const os::Inputs& inputs,
                  const std::string& value) const {
  const os::UnloggedReads unlogged;
  const std::string body = to_record(inputs) + value;

  // A full disk sends the entry on to the next folder.
  for (const auto& folder : folders_) {
    if (!os::prepare_private_folder(folder) ||
        !os::write_file(folder / name, checksum(name, body) + body))
      continue;

    if (name.ends_with('0')) remove_expired_entries(folder);
    return;
  }
}

std::string Cache::remember_record(const std::string& name,
                                   const std::function<std::string()>& compute, Cost cost) const {
  if (auto value = look_up(name)) return *std::move(value);

  std::unique_ptr<os::FileLock> lock;
  if (cost == Cost::high) {
    const os::UnloggedReads unlogged;
    const auto usable = std::ranges::find_if(folders_, os::prepare_private_folder);
    if (usable != folders_.end())
      lock = std::make_unique<os::FileLock>(*usable / (name + ".lock"), patience_);
  }
  if (lock) {
    if (auto value = look_up(name)) return *std::move(value);

    // The holder left no answer, and nor will this process: the others need not queue behind it.
    if (lock->gave_up()) patience_ = {};
    if (lock->had_to_wait()) lock.reset();
  }

  std::string value;
  os::Inputs inputs;
  {
    const os::ReadLog log(environment_, keep_for_good);
    value = compute();
    inputs = log.inputs();
  }
  os::note_inputs(inputs);
  if (inputs.expires > std::time(nullptr)) store(name, inputs, value);
  return value;
}

void Cache::set_mark(std::string_view kind, const Words& key, std::chrono::seconds lifetime) const {
  store(name_for(kind, key), {.expires = std::time(nullptr) + lifetime.count()}, "");
}

bool Cache::has_mark(std::string_view kind, const Words& key) const {
  return look_up(name_for(kind, key)).has_value();
}

}  // namespace nvccw
