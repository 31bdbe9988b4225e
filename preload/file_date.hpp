#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <ctime>

namespace nvccw::preload {

inline std::int64_t nanoseconds_of(const timespec& time) {
  return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
}

// When a file was last written. tar or touch may have dated it in the future, where it would pass
// for the work of any round. Its change time, which no program can set, then gives the limit.
inline std::int64_t date_of(const struct stat& status) {
  const std::int64_t written = nanoseconds_of(status.st_mtim);
  if (status.st_mtim.tv_sec <= std::time(nullptr)) return written;
  return std::min(written, nanoseconds_of(status.st_ctim));
}

}  // namespace nvccw::preload
