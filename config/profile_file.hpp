#pragma once

#include "config/profile.hpp"

namespace nvccw {

using Settings = decltype(Profile::settings);

// One nvccw.toml.
struct ProfileFile {
  fs::path path;
  std::string text;
  Settings settings;
  std::map<std::string, Settings> named;  // its [profiles.NAME] tables, by lower-case name
};

// Throws a Failure that names file and line for a mistake.
ProfileFile read_profile_file(const fs::path& path, const fs::path& home);

}  // namespace nvccw
