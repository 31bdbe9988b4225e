#include "driver/machine/places.hpp"

#include <toml++/toml.h>

#include "config/knowledge.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/platform.hpp"

namespace nvccw {
namespace {

// 12.10 after 12.9.
Version numbers_in(const fs::path& path) {
  std::string text = path.string();
  std::replace_if(text.begin(), text.end(), [](char c) { return c < '0' || c > '9'; }, '.');
  return Version::parse(join(split(text, "."), "."));
}

os::Environment with_own_variables(const Machine& machine) {
  const os::Environment& environment = machine.environment();
  const fs::path python =
      os::find_program(os::is_windows ? "python" : "python3", path_folders(machine)).parent_path();
  const bool in_prefix = os::is_folder(python / "Lib");
  return environment.with(
      {{"HOME", os::home_folder(environment).string()},
       {"NVCCW_DATA", os::user_data_folder(environment).string()},
       {"OWN_PREFIX", machine.state.self.parent_path().parent_path().string()},
       {"PYTHON_PREFIX", (in_prefix ? python : python.parent_path()).string()}});
}

Words values_of(const os::Environment& environment, const std::string& name) {
  if (!name.ends_with('*')) return {environment.get(name)};
  Words values;
  for (const auto& entry : environment.entries()) {
    if (to_lower(entry).starts_with(to_lower(name.substr(0, name.size() - 1)))) {
      values.push_back(entry.substr(entry.find('=') + 1));
    }
  }
  return values;
}

std::vector<fs::path> expand_place(const os::Environment& environment, const std::string& pattern) {
  if (!pattern.starts_with('$')) return os::expand_pattern(pattern);
  const size_t end = std::min(pattern.find('/'), pattern.size());
  std::vector<fs::path> paths;
  for (auto value : values_of(environment, pattern.substr(1, end - 1))) {
    if (os::is_windows) std::erase(value, '"');
    if (fs::path(value).is_absolute())
      append(paths, os::expand_pattern(value + pattern.substr(end)));
  }
  return paths;
}

}  // namespace

std::vector<Place> find_places(const Machine& machine, std::string_view list) {
  const toml::table knowledge = toml::parse(knowledge_text("places.toml"));
  const os::Environment environment = with_own_variables(machine);
  const std::string system = os::is_windows ? "windows" : "linux";
  std::vector<Place> places;
  for (const auto& node : *knowledge[list].as_array()) {
    const toml::table& row = *node.as_table();
    if (row["system"].value_or(system) != system) continue;
    auto paths = expand_place(environment, row["path"].value_or(""));
    std::stable_sort(paths.begin(), paths.end(), [](const auto& one, const auto& other) {
      return numbers_in(one) > numbers_in(other);
    });
    for (auto& path : paths) {
      path.remove_trailing_separator().make_preferred();
      places.push_back({path, row["origin"].value_or("")});
    }
  }
  return places;
}

std::vector<fs::path> path_folders(const Machine& machine) {
  std::vector<fs::path> folders;
  for (const auto& folder : machine.environment().folders("PATH")) {
    add_once(folders, folder.is_absolute() ? folder : machine.state.working_folder / folder);
  }
  return folders;
}

std::string path_list(const std::vector<fs::path>& folders) {
  Words names;
  for (const auto& folder : folders) names.push_back(folder.string());
  return join(names, os::path_list_separator);
}

bool is_cache_link(const fs::path& program) {
  return has(Words{"ccache", "sccache", "distcc", "icecc", "buildcache"},
             os::real_path(program).stem().string());
}

}  // namespace nvccw
