#pragma once

#include <map>

#include "driver/os/process_state.hpp"

namespace nvccw {

// A checked and normalised value: paths are absolute, architectures are spelt sm_86, booleans
// are "true" or "false", and the pairs of a table are "from=to".
struct Setting {
  Words values;
  std::string origin;  // "file:line" or a variable's name
};

// The settings in force, all layers merged. config/schema.cpp lists the keys.
struct Profile {
  std::map<std::string, Setting, std::less<>> settings;
  std::string name;             // from NVCCW_PROFILE
  std::vector<fs::path> files;  // those that were read, weakest first
  fs::path project_file;        // from a variable or the upward search; may be empty

  // Empty or false when the key is not set.
  [[nodiscard]] Words list(std::string_view key) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const { return text(key) == "true"; }
  [[nodiscard]] std::string origin(std::string_view key) const;
  [[nodiscard]] bool allows_repair(std::string_view repair) const {
    return !has(list("skip_repairs"), repair);
  }
};

// Activation sets this to the project's file, in place of the upward search. It grants no trust.
inline constexpr std::string_view project_variable = "NVCCW_PROJECT";

// NVCCW_ARCH for arch.
std::string variable_for_key(std::string_view key);
// Throws a Failure that names file and line for a mistake, or for a file that needs trust.
Profile load_profile(const os::ProcessState& state);

// The system's and the user's, whether or not they exist.
std::vector<fs::path> standing_profile_files(const os::Environment& environment);
// The nearest nvccw.toml from `folder` upward; empty without one.
fs::path find_project_file(const fs::path& folder);

}  // namespace nvccw
