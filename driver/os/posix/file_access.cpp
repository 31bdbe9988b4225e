#include <sys/stat.h>
#include <unistd.h>

#include <boost/filesystem/operations.hpp>

#include "driver/base/record.hpp"
#include "driver/os/files.hpp"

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
  return access(path.c_str(), X_OK) == 0 && is_file(path);
}

void make_link(const fs::path& target, const fs::path& link) { fs::create_symlink(target, link); }

std::string stamp(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "absent";
  return to_record(std::vector<std::int64_t>{static_cast<std::int64_t>(status.st_ino),
                                             status.st_size, status.st_mtim.tv_sec,
                                             status.st_mtim.tv_nsec, status.st_mode});
}

bool is_world_writable(const fs::path& folder) {
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && (status.st_mode & S_IWOTH) != 0;
}

bool is_protected(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !is_ours_or_roots(status) || others_can_write(status)) {
    return false;
  }
  // Whoever can write to a folder above can swap what is below, unless it is sticky like /tmp.
  for (fs::path above = path.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (stat(above.c_str(), &status) != 0 || !is_ours_or_roots(status)) return false;
    if (others_can_write(status) && (status.st_mode & S_ISVTX) == 0) return false;
  }
  return true;
}

}  // namespace nvccw::os
