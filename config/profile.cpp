#include "config/profile.hpp"

#include <fmt/format.h>

#include "config/trust.hpp"
#include "config/values.hpp"
#include "driver/base/finding.hpp"
#include "driver/invocation/tokens.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/terminal.hpp"

namespace nvccw {
namespace {

constexpr const char* profile_file_name = "nvccw.toml";

struct Layer {
  ProfileFile file;
  bool is_vouched_for = false;
};

fs::path file_named_by(const os::ProcessState& state, std::string_view variable) {
  const std::string value = state.environment.get(variable);
  if (value.empty()) return {};
  fs::path file = (state.working_folder / value).lexically_normal();
  if (os::is_folder(file)) file /= profile_file_name;
  if (!os::is_file(file)) {
    reject_profile(std::string(variable), file.string() + " does not exist",
                   {"correct or unset " + std::string(variable)});
  }
  return file;
}

std::vector<Layer> read_layers(const os::ProcessState& state, Profile& profile) {
  std::vector<Layer> layers;
  const auto add = [&](const fs::path& path, bool is_vouched_for) {
    if (path.empty() || has(profile.files, path)) return;
    layers.push_back({read_profile_file(path, os::home_folder(state.environment)), is_vouched_for});
    profile.files.push_back(path);
  };
  for (const auto& path : standing_profile_files(state.environment)) {
    if (os::is_file(path)) add(path, os::is_protected(path));
  }
  const fs::path named = file_named_by(state, "NVCCW_CONFIG");
  profile.project_file = named.empty() ? file_named_by(state, project_variable) : named;
  if (profile.project_file.empty()) profile.project_file = find_project_file(state.working_folder);
  add(profile.project_file, !named.empty());
  return layers;
}

Words words_of_variable(const Key& key, const std::string& value) {
  if (key.type == KeyType::flags) return split_flag_variable(value);
  if (key.type == KeyType::folders) return split(value, os::path_list_separator);
  return takes_list(key.type) ? split(value, ",; ") : Words{std::string(trim(value))};
}

void require_trust(const os::Environment& environment, const Layer& layer, const Key& key,
                   const Setting& setting) {
  if (layer.is_vouched_for || !needs_trust(key, setting) || is_trusted(environment, layer.file)) {
    return;
  }
  throw Failure(
      {.code = "profile-untrusted",
       .summary = fmt::format("{}: {} can run a program, and this file is not trusted as it stands",
                              setting.origin, key.name),
       .notes = {fmt::format("{} = {}", key.name, join(setting.values, " "))},
       .help = {"read the file, then run: nvccw trust " +
                os::quote_for_shell(layer.file.path.string())}});
}

// Each key's strongest setting in the files. A named profile is above every file's plain keys.
auto merge_layers(const std::vector<Layer>& layers, const std::string& name) {
  std::map<std::string, std::pair<const Setting*, const Layer*>, std::less<>> merged;
  for (const auto& layer : layers) {
    for (const auto& [key, setting] : layer.file.settings) merged[key] = {&setting, &layer};
  }
  if (name.empty()) return merged;
  Words names;
  for (const auto& layer : layers) {
    for (const auto& [candidate, settings] : layer.file.named) {
      add_once(names, candidate);
      if (candidate != name) continue;
      for (const auto& [key, setting] : settings) merged[key] = {&setting, &layer};
    }
  }
  if (has(names, name)) return merged;
  Words help = suggest_spelling(name, names);
  if (help.empty() && !names.empty()) help = {"the profiles are " + join(names, ", ")};
  reject_profile("NVCCW_PROFILE", "no file has a [profiles." + name + "]", help);
}

}  // namespace

Words Profile::list(std::string_view key) const {
  const auto found = settings.find(key);
  return found == settings.end() ? Words{} : found->second.values;
}

std::string Profile::text(std::string_view key) const { return join(list(key), " "); }

std::string Profile::origin(std::string_view key) const {
  const auto found = settings.find(key);
  return found == settings.end() ? "" : found->second.origin;
}

std::string variable_for_key(std::string_view key) {
  std::string name = "NVCCW_";
  for (const unsigned char letter : key) name += static_cast<char>(std::toupper(letter));
  return name;
}

std::vector<fs::path> standing_profile_files(const os::Environment& environment) {
  std::vector<fs::path> files;
  for (const auto& folder :
       {os::system_config_folder(environment), os::user_config_folder(environment)}) {
    if (!folder.empty()) files.push_back(folder / profile_file_name);
  }
  return files;
}

fs::path find_project_file(const fs::path& folder) {
  for (fs::path at = folder; !at.empty(); at = at.has_relative_path() ? at.parent_path() : "") {
    if (os::is_file(at / profile_file_name) && !os::is_world_writable(at)) {
      return at / profile_file_name;
    }
  }
  return {};
}

Profile load_profile(const os::ProcessState& state) {
  const os::Environment& environment = state.environment;
  Profile profile{.name = to_lower(trim(environment.get("NVCCW_PROFILE")))};
  const std::vector<Layer> layers = read_layers(state, profile);
  const auto merged = merge_layers(layers, profile.name);
  for (const Key& key : profile_keys()) {
    const std::string variable = variable_for_key(key.name);
    const std::string value = environment.get(variable);
    const auto from_file = merged.find(key.name);
    Setting setting;
    if (!trim(value).empty()) {
      setting = read_setting(key, words_of_variable(key, value),
                             {variable, state.working_folder, os::home_folder(environment)});
    } else if (from_file != merged.end()) {
      setting = *from_file->second.first;
      require_trust(environment, *from_file->second.second, key, setting);
    } else {
      continue;
    }
    check_paths(key, setting);
    profile.settings.emplace(key.name, std::move(setting));
  }
  return profile;
}

}  // namespace nvccw
