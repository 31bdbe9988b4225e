#include "driver/os/files.hpp"

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>

#include "driver/os/platform.hpp"
#include "driver/os/reads.hpp"

namespace nvccw::os {
namespace {

constexpr size_t piece_size = size_t{1} << 16U;

fs::file_status noted_status(const fs::path& path) {
  note_read(Question::file_kind, path.string());
  boost::system::error_code ignored;
  return fs::status(path, ignored);
}

bool matches_wildcard(std::string_view name, std::string_view pattern) {
  const size_t star = pattern.find('*');
  return name.size() + 1 >= pattern.size() && name.starts_with(pattern.substr(0, star)) &&
         name.ends_with(pattern.substr(star + 1));
}

}  // namespace

bool path_exists(const fs::path& path) { return fs::exists(noted_status(path)); }

bool is_file(const fs::path& path) { return fs::is_regular_file(noted_status(path)); }

bool is_folder(const fs::path& path) { return fs::is_directory(noted_status(path)); }

bool is_same_file(const fs::path& one, const fs::path& other) {
  note_read(Question::file_identity, one.string());
  note_read(Question::file_identity, other.string());

  boost::system::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

fs::path real_path(const fs::path& path) {
  note_read(Question::file_identity, path.string());

  boost::system::error_code error;
  fs::path real = path.is_absolute() ? fs::canonical(path, path.root_path(), error)
                                     : fs::canonical(path, error);
  return error ? path : real;
}

fs::path link_target(const fs::path& path) {
  note_read(Question::link_target, path.string());

  boost::system::error_code error;
  fs::path target = fs::read_symlink(path, error);
  if (error) return {};
  if (target.is_absolute()) return target;
  return (real_path(path.parent_path()) / target).lexically_normal();
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  note_content(folder);

  std::vector<fs::path> paths;
  boost::system::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  std::sort(paths.begin(), paths.end(),
            [](const auto& one, const auto& other) { return one.native() < other.native(); });
  return paths;
}

std::vector<fs::path> expand_pattern(const fs::path& pattern) {
  std::vector<fs::path> paths{pattern.root_path()};
  for (const auto& component : pattern.relative_path()) {
    const std::string& name = component.string();
    std::vector<fs::path> longer;
    for (const auto& folder : paths) {
      if (!contains(name, "*")) {
        longer.push_back(folder / component);
        continue;
      }
      for (auto& path : list_folder(folder)) {
        if (matches_wildcard(path.filename().string(), name)) longer.push_back(std::move(path));
      }
    }
    paths = std::move(longer);
  }
  std::erase_if(paths, [](const auto& path) { return !path_exists(path); });
  return paths;
}

fs::path find_program(std::string_view name, const std::vector<fs::path>& folders) {
  std::string file(name);
  if (!to_lower(file).ends_with(executable_suffix)) file += executable_suffix;
  for (const auto& folder : folders) {
    if (is_executable(folder / file)) return folder / file;
  }
  return {};
}

std::optional<std::string> read_file(const fs::path& path, size_t limit) {
  note_content(path);
  if (!is_file(path)) return {};

  // The size is the open file's: for a link on Windows, Boost before 1.86 gives the link's own.
  std::ifstream file(path.c_str(), std::ios::binary | std::ios::ate);
  const std::streamoff size = file.tellg();
  if (size < 0 || !file.seekg(0)) return {};

  std::string content(std::min(static_cast<size_t>(size), limit), '\0');
  file.read(content.data(), static_cast<std::streamsize>(content.size()));
  content.resize(static_cast<size_t>(file.gcount()));
  return content;
}

void note_content(const fs::path& path) { note_read(Question::file_version, path.string()); }

std::string file_kind(const fs::path& path) {
  boost::system::error_code ignored;
  const fs::file_type type = fs::status(path, ignored).type();
  return std::to_string(type) + (type == fs::regular_file && is_executable(path) ? "x" : "");
}

bool is_stream(const fs::path& path) {
  boost::system::error_code ignored;
  return fs::is_other(path, ignored) && path != "/dev/null";
}

std::optional<std::string> search_file(const fs::path& path, std::string_view marker, size_t length,
                                       bool (*accept)(std::string_view)) {
  note_content(path);

  std::ifstream file(path.c_str(), std::ios::binary);
  const std::boyer_moore_horspool_searcher searcher(marker.begin(), marker.end());
  const auto overlap = static_cast<std::streamoff>(marker.size() + length);
  std::string buffer(size_t{1} << 20U, '\0');
  do {
    file.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
    const std::string_view chunk(buffer.data(), static_cast<size_t>(file.gcount()));
    for (auto at = chunk.begin(); (at = std::search(at, chunk.end(), searcher)) != chunk.end();
         ++at) {
      const auto after =
          chunk.substr(static_cast<size_t>(at - chunk.begin()) + marker.size(), length);
      if ((after.size() == length || !file) && accept(after)) return std::string(after);
    }
  } while (file && file.seekg(-overlap, std::ios::cur));
  return {};
}

Moment now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// The naps are counted, since the clock may have been set back, or stopped by faketime.
void await_file_clock(Moment moment, std::set<fs::path> places) {
  if (places.empty()) places.emplace();

  int naps = 0;
  for (const auto& place : places) {
    for (; naps < 2100 && file_clock(place) <= moment; ++naps)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

// In pieces, so that a file of any size has one.
std::string content_digest(std::string_view content) {
  Words digests;
  for (size_t at = 0; at < content.size(); at += piece_size)
    digests.push_back(digest_of_bytes(content.substr(at, piece_size)));
  return digest(digests);
}

std::string file_digest(const fs::path& path) {
  std::ifstream file(path.c_str(), std::ios::binary);
  std::string piece(piece_size, '\0');
  Words digests;
  while (file.read(piece.data(), piece_size).gcount() > 0)
    digests.push_back(digest_of_bytes({piece.data(), static_cast<size_t>(file.gcount())}));
  return digest(digests);
}

bool move_file(const fs::path& from, const fs::path& to) {
  boost::system::error_code error;
  fs::rename(from, to, error);
  if (error != boost::system::errc::cross_device_link) return !error;

  // Boost keeps only the seconds of a date.
  const std::filesystem::path draft =
      (to.parent_path() / fs::unique_path(".draft-%%%%%%")).native();
  try {
    std::filesystem::copy_file(from.native(), draft);
    std::filesystem::last_write_time(draft, std::filesystem::last_write_time(from.native()));
    std::filesystem::rename(draft, to.native());
  } catch (const std::filesystem::filesystem_error&) {
    fs::remove(draft.native(), error);
    return false;
  }

  if (fs::remove(from, error)) return true;
  fs::remove(to, error);
  return false;
}

bool write_file(const fs::path& path, std::string_view content) {
  boost::system::error_code error;
  fs::create_directories(path.parent_path(), error);
  const fs::path draft = path.parent_path() / fs::unique_path(".draft-%%%%%%%%%%%%");
  std::ofstream file(draft.c_str(), std::ios::binary);
  file.write(content.data(), static_cast<std::streamsize>(content.size()));
  file.close();
  // On Windows this would make the file read-only.
  if (!is_windows)
    fs::permissions(draft, fs::remove_perms | fs::group_write | fs::others_write, error);
  if (file) fs::rename(draft, path, error);
  const bool written = file && !error;
  if (!written) fs::remove(draft, error);
  return written;
}

}  // namespace nvccw::os
