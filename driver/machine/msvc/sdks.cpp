#include "driver/machine/msvc/sdks.hpp"

#include <fmt/format.h>

#include "driver/os/files.hpp"

namespace nvccw::msvc {
namespace {

// The SDKs spell these names in several ways, and not every file system ignores that.
bool holds_file(const fs::path& folder, std::string_view lower_name) {
  return os::is_file(folder / std::string(lower_name)) ||
         std::ranges::any_of(os::list_folder(folder), [&](const fs::path& file) {
           return to_lower(file.filename().string()) == lower_name;
         });
}

// Uninstallers leave folders behind, so each half counts only with its main files.
Sdk examine_sdk(const SdkLayout& layout, const fs::path& root, const std::string& name,
                const Target& target) {
  const auto fill = [&](const std::string& pattern) {
    return fmt::format(fmt::runtime(pattern), fmt::arg("version", name),
                       fmt::arg("target", target.name), fmt::arg("sdk7_lib", target.sdk7_lib));
  };
  const auto folder = [&](const std::string& pattern) { return tidy_path(root / fill(pattern)); };
  const auto existing = [&](Words patterns) {
    std::ranges::transform(patterns, patterns.begin(), fill);
    return folders_in(root, patterns);
  };
  Sdk sdk{.name = name, .root = root};
  if (holds_file(folder(layout.includes.front()), "windows.h") &&
      holds_file(folder(layout.library), "kernel32.lib")) {
    sdk.includes = existing(layout.includes);
    sdk.library = folder(layout.library);
    sdk.tools = existing(layout.tools);
  }
  if (!layout.runtime_include.empty() && holds_file(folder(layout.runtime_include), "corecrt.h") &&
      os::is_folder(folder(layout.runtime_library))) {
    sdk.runtime_include = folder(layout.runtime_include);
    sdk.runtime_library = folder(layout.runtime_library);
  }
  return sdk;
}

Words sdk_names_in(const SdkLayout& layout, const fs::path& root, const std::string& name) {
  if (layout.versions_in.empty()) return {name};
  Words names;
  for (const auto& folder : os::list_folder(root / layout.versions_in)) {
    names.push_back(folder.filename().string());
  }
  return names;
}

}  // namespace

bool Sdk::answers_to(std::string_view wanted) const {
  const Version version = Version::parse(name);
  if (wanted == "11") return version >= Version{{10, 0, 22000}};
  const Version prefix = Version::parse(wanted);
  return to_lower(name) == to_lower(wanted) ||
         (prefix.text() == wanted && version.starts_with(prefix));
}

std::vector<Sdk> find_sdks(const SystemView& view, const Target& target) {
  std::vector<Sdk> found;
  for (const auto& layout : tables().sdks) {
    for (const auto& family : layout.names) {
      for (const auto& root : look_in(view, layout.places, family)) {
        for (const auto& name : sdk_names_in(layout, root, family)) {
          Sdk sdk = examine_sdk(layout, root, name, target);
          if (sdk.has_windows() || sdk.has_runtime()) found.push_back(std::move(sdk));
        }
      }
    }
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Sdk& sdk) { return Version::parse(sdk.name); });
  return found;
}

}  // namespace nvccw::msvc
