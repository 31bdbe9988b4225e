#include "driver/machine/msvc/system_view.hpp"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "driver/os/files.hpp"

namespace nvccw::msvc {
namespace {

std::string with_version(std::string text, const std::string& version) {
  boost::algorithm::replace_all(text, "{v}", version);
  boost::algorithm::replace_all(text, "{vv}", boost::algorithm::erase_all_copy(version, "."));
  return text;
}

// Not a full path when the key or variable is absent.
fs::path pattern_of(const SystemView& view, const Place& place, const std::string& version) {
  std::string below = with_version(place.folder, version);
  std::string start;
  if (!place.key.empty()) {
    start = view.registry("Microsoft\\" + with_version(place.key, version),
                          with_version(place.value, version));
  } else {
    const std::string variable(between(below, "%", "%"));
    start = view.environment.get(variable);
    below.erase(0, variable.size() + 2);
  }
  return start.empty() ? fs::path() : tidy_path(start + "/" + below);
}

std::string comparable_spelling(const fs::path& path) {
  return to_lower((tidy_path(path) / "").string());
}

}  // namespace

std::vector<fs::path> look_in(const SystemView& view, const std::vector<Place>& places,
                              const std::string& version) {
  std::vector<fs::path> found;
  for (const auto& place : places) {
    const fs::path pattern = pattern_of(view, place, version);
    if (!pattern.is_absolute()) continue;
    for (const auto& path : os::expand_pattern(pattern)) add_new_path(found, path);
  }
  return found;
}

fs::path tidy_path(const fs::path& path) {
  fs::path normal = path.lexically_normal().make_preferred();
  return normal.has_relative_path() ? normal.remove_trailing_separator() : normal;
}

std::vector<fs::path> folders_in(const fs::path& root, const Words& names) {
  std::vector<fs::path> found;
  for (const auto& name : names) {
    if (fs::path folder = tidy_path(root / name); os::is_folder(folder)) found.push_back(folder);
  }
  return found;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return comparable_spelling(path).starts_with(comparable_spelling(folder));
}

void add_new_path(std::vector<fs::path>& paths, const fs::path& path) {
  const auto known = std::ranges::find(paths, comparable_spelling(path), comparable_spelling);
  if (known == paths.end()) paths.push_back(path);
}

}  // namespace nvccw::msvc
