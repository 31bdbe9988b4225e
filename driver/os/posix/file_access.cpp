#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>
#include <array>
#include <boost/filesystem/operations.hpp>
#include <ctime>
#include "driver/base/record.hpp"
#include "driver/os/files.hpp"
#include "driver/os/reads.hpp"
#include "preload/file_date.hpp"

namespace nvccw::os {
namespace {

uid_t this_user() {
  static const uid_t user = geteuid();
  return user;
}

bool is_ours_or_roots(const struct stat& status) {
  return status.st_uid == this_user() || status.st_uid == 0;
}

// Debian and Red Hat give each user a group of the same number, and a umask that lets it write.
bool others_can_write(const struct stat& status) {
  if ((status.st_mode & S_IWOTH) != 0) return true;
  return (status.st_mode & S_IWGRP) != 0 &&
         (status.st_gid != this_user() || status.st_gid != getegid());
}

}  // namespace

bool is_executable(const fs::path& path) {
  note_read(Question::file_kind, path.string());
  return access(path.c_str(), X_OK) == 0 && is_file(path);
}

void make_link(const fs::path& target, const fs::path& link) { fs::create_symlink(target, link); }

std::string file_identity(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return to_record(status.st_ino);
}

// The change time counts too, since packages and archives set the other to a fixed date.
std::string file_version(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};

  const std::array<std::int64_t, 6> facts{static_cast<std::int64_t>(status.st_ino),
                                          status.st_size,
                                          status.st_mtim.tv_sec,
                                          status.st_mtim.tv_nsec,
                                          status.st_ctim.tv_sec,
                                          status.st_ctim.tv_nsec};
  return {reinterpret_cast<const char*>(facts.data()), sizeof facts};
}

Moment file_clock(const fs::path& place) {
  timespec time{};
  clock_gettime(CLOCK_REALTIME_COARSE, &time);

  // tar may give a file a date in whole seconds, but only the file system sets the change time.
  struct stat status{};
  if (stat(place.c_str(), &status) == 0 && status.st_ctim.tv_nsec == 0) {
    time.tv_nsec = 0;

    // FAT has only even seconds.
    struct statfs system{};
    if (statfs(place.c_str(), &system) == 0 && system.f_type == MSDOS_SUPER_MAGIC)
      time.tv_sec -= time.tv_sec % 2;
  }
  return preload::nanoseconds_of(time);
}

std::optional<FileStamp> stamp_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return FileStamp{static_cast<std::uint64_t>(status.st_size), preload::date_of(status)};
}

bool belongs_to_another_user(const fs::path& path) {
  struct stat own{};
  struct stat target{};
  return lstat(path.c_str(), &own) == 0 && stat(path.c_str(), &target) == 0 &&
         (!is_ours_or_roots(own) || !is_ours_or_roots(target));
}

bool is_world_writable(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && (status.st_mode & S_IWOTH) != 0;
}

bool is_protected(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !is_ours_or_roots(status) || others_can_write(status)) {
    return false;
  }
  // Whoever can write to a folder above can swap what is below, unless it is sticky like /tmp. A
  // group is the owner's own choice, and what its members put in would have another owner.
  for (fs::path above = path.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (stat(above.c_str(), &status) != 0 || !is_ours_or_roots(status)) return false;
    if ((status.st_mode & S_IWOTH) != 0 && (status.st_mode & S_ISVTX) == 0) return false;
  }
  return true;
}

bool can_link_to_file(const fs::path& /*file*/, const fs::path& /*place*/) { return true; }

bool can_link_to_folder(const fs::path& /*folder*/) { return true; }

}  // namespace nvccw::os
