#pragma once

#include <cstdint>

#include "driver/base/path.hpp"

// The system releases these when their holder dies. One that cannot be taken is done without.
namespace nvccw::os {

// Waits until no other process holds `path`.
class FileLock {
 public:
  explicit FileLock(const fs::path& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  std::intptr_t handle_ = -1;
};

// Announces a compile in a temp folder to other containers and machines, whose process ids,
// and so nvcc's file names, can equal ours.
class TempFolderClaim {
 public:
  explicit TempFolderClaim(const fs::path& folder);
  ~TempFolderClaim();
  TempFolderClaim(const TempFolderClaim&) = delete;
  TempFolderClaim& operator=(const TempFolderClaim&) = delete;

  [[nodiscard]] bool contested() const { return contested_; }

 private:
  std::intptr_t handle_ = -1;
  bool contested_ = false;
};

}  // namespace nvccw::os
