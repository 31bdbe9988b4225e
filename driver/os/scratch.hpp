#pragma once

#include "driver/os/environment.hpp"

namespace nvccw::os {

// nvcc's temp folder, or the first spare one in which it can work; empty without one.
fs::path usable_temp_folder(const Environment& environment);
// The variables that send nvcc's temporary files to `folder`.
EnvironmentChanges temp_folder_variables(const fs::path& folder);
fs::path unused_name_in(const fs::path& parent);

// A private folder that is removed with all that it holds. Throws when it cannot be made.
class ScratchFolder {
 public:
  explicit ScratchFolder(fs::path path);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace nvccw::os
