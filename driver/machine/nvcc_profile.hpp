#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/base/record.hpp"
#include "driver/base/text.hpp"
#include "driver/os/environment.hpp"

namespace nvccw {

// A variable of nvcc.profile with every $(NAME) expanded.
struct ProfileVariable {
  std::string operation;  // "=", "?=", "+=" to prepend or "=+" to append to the environment's
  std::string value;
};
NVCCW_RECORD(ProfileVariable, operation, value)
using NvccProfile = std::map<std::string, ProfileVariable>;

// As the nvcc in `folder` reads `text` when it builds for this machine.
NvccProfile evaluate_nvcc_profile(std::string_view text, const fs::path& folder,
                                  const os::Environment& environment);
// What nvcc's steps see: the profile's value joined to the environment's.
std::string effective_value(const NvccProfile& profile, const std::string& name,
                            const os::Environment& environment);

// A value such as INCLUDES, taken apart.
struct FolderFlags {
  std::vector<fs::path> folders;
  Words others;  // as they were spelt
};
FolderFlags read_folder_flags(std::string_view value);

// The subfolder, such as targets/x86_64-linux, that holds this machine's headers and libraries.
std::string native_target_folder(const fs::path& root);

}  // namespace nvccw
