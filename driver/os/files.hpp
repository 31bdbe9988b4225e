#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include "driver/base/path.hpp"
#include "driver/base/text.hpp"

namespace nvccw::os {

// Questions about files never throw: what cannot be read is absent.

bool path_exists(const fs::path& path);
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);
bool is_executable(const fs::path& path);
// A pipe or a terminal, which can be read only once.
bool is_stream(const fs::path& path);
bool is_same_file(const fs::path& one, const fs::path& other);
// Links resolved; `path` itself where that fails.
fs::path real_path(const fs::path& path);
// The target of one link, made absolute; empty for anything else.
fs::path link_target(const fs::path& path);
// Full paths, sorted.
std::vector<fs::path> list_folder(const fs::path& folder);
// Existing paths that match; each component may hold one '*'.
std::vector<fs::path> expand_pattern(const fs::path& pattern);
// The first executable `name` in `folders`, with the platform's suffix; empty without one.
fs::path find_program(std::string_view name, const std::vector<fs::path>& folders);

// At most the first `limit` bytes of a regular file.
std::optional<std::string> read_file(const fs::path& path, size_t limit = size_t{16} << 20U);
// The `length` bytes after each `marker` in a file of any size, until `accept` takes them.
std::optional<std::string> search_file(const fs::path& path, std::string_view marker, size_t length,
                                       bool (*accept)(std::string_view));
// Readers see the old content or the new, never a part. Creates the folders on the way.
bool write_file(const fs::path& path, std::string_view content);
// Makes `link` stand for a file or folder, with no special rights. Throws when it cannot.
void make_link(const fs::path& target, const fs::path& link);

// For a file that a child process reads: a remembered answer then rests on it.
void note_content(const fs::path& path);

// Bytes that change when the path's type, the file that it leads to, or that file's content does.
std::string file_kind(const fs::path& path);
std::string file_identity(const fs::path& path);
std::string file_version(const fs::path& path);

// Nanoseconds since 1970.
using Moment = std::int64_t;
Moment now();
// The date that a file would get now. It advances in ticks, and lags now() by some milliseconds.
// Where the file system of `place` has only whole seconds, it lags by up to two of those.
Moment file_clock(const fs::path& place);
// Afterwards, each file that is written gets a date later than `moment`. Of the file systems with
// whole seconds, that holds for those of `places`.
void await_file_clock(Moment moment, std::set<fs::path> places = {});

struct FileStamp {
  std::uint64_t size = 0;
  Moment time = 0;  // of the last write

  bool operator==(const FileStamp& other) const = default;

  // Some file systems round a date down, by up to two seconds.
  [[nodiscard]] bool may_be_since(Moment moment) const {
    constexpr Moment second = 1'000'000'000;
    return time + (time % second == 0 ? 2 * second : 0) >= moment;
  }
};
// Nothing for anything but a regular file.
std::optional<FileStamp> stamp_of(const fs::path& path);
// Of the whole content, whatever its size.
std::string file_digest(const fs::path& path);
std::string content_digest(std::string_view content);

// Keeps the file's date, also on the way to another file system. After a failure it is where it
// was.
bool move_file(const fs::path& from, const fs::path& to);

// Whether its owner is neither this user nor the administrator.
bool belongs_to_another_user(const fs::path& path);
// Whether any user could change this file, or put one in this folder.
bool is_world_writable(const fs::path& path);
// Whether only this user and the administrator can change `path`.
bool is_protected(const fs::path& path);

// Whether make_link() can link, or would have to copy. It always can where symbolic links need no
// special rights. Neither question changes anything on the disk.

// `place` is the folder for the link, and need not exist yet.
bool can_link_to_file(const fs::path& file, const fs::path& place);
bool can_link_to_folder(const fs::path& folder);

}  // namespace nvccw::os
