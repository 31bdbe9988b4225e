#pragma once

#include <functional>

#include "driver/machine/msvc/tables.hpp"
#include "driver/os/environment.hpp"

namespace nvccw::msvc {

// All that the search reads besides files, so that it is tested on any system.
struct SystemView {
  os::Environment environment;
  // As os::registry_value.
  std::function<std::string(const std::string& key, const std::string& name)> registry;
  // What a program prints; empty when it fails.
  std::function<std::string(const fs::path& program, const Words& arguments)> ask;
};

// The existing paths that `places` lead to, once each. `version` fills in {v} and {vv}.
std::vector<fs::path> look_in(const SystemView& view, const std::vector<Place>& places,
                              const std::string& version = {});

// Without dots, doubled or final separators, and with the system's own.
fs::path tidy_path(const fs::path& path);
// Those of `names` that are folders in `root`.
std::vector<fs::path> folders_in(const fs::path& root, const Words& names);
// By spelling, without regard to letter case. A folder is within itself.
bool is_within(const fs::path& path, const fs::path& folder);
// Leaves out a path that `paths` has in another spelling.
void add_new_path(std::vector<fs::path>& paths, const fs::path& path);

}  // namespace nvccw::msvc
