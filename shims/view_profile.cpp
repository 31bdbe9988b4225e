#include "shims/view_profile.hpp"

#include <fmt/format.h>

#include "driver/os/platform.hpp"

namespace nvccw {
namespace {

std::string folder_flags(const Toolkit& toolkit, const std::string& variable,
                         std::string_view prefix, const std::vector<fs::path>& folders) {
  Words words;
  for (const auto& folder : folders)
    words.push_back(fmt::format("\"{}{}\"", prefix, folder.string()));
  append(words, read_folder_flags(effective_value(toolkit.settings, variable, {})).others);
  return join(words, " ");
}

}  // namespace

std::string view_profile(const Toolkit& toolkit) {
  const ToolkitParts& parts = toolkit.parts;
  std::string text = "TOP = $(_HERE_)/..\n";
  std::string path = "$(_HERE_)" + std::string(os::path_list_separator);
  if (!parts.cicc.empty()) {
    text += "CICC_PATH = " + parts.cicc.parent_path().string() + "\n";
    path += "$(TOP)/nvvm/bin" + std::string(os::path_list_separator);
  }
  if (!parts.libdevice.empty()) text += "NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice\n";
  text += "PATH += " + path + effective_value(toolkit.settings, "PATH", {}) + "\n";
  text +=
      "INCLUDES += " + folder_flags(toolkit, "INCLUDES", "-I", parts.includes) + " $(_SPACE_)\n";
  if (!parts.system_includes.empty()) {
    text +=
        fmt::format("SYSTEM_INCLUDES += {} $(_SPACE_)\n",
                    folder_flags(toolkit, "SYSTEM_INCLUDES",
                                 os::is_windows ? "-I" : "-isystem\" \"", parts.system_includes));
  }
  text += fmt::format(
      "LIBRARIES =+ $(_SPACE_) {}\n",
      folder_flags(toolkit, "LIBRARIES", os::is_windows ? "/LIBPATH:" : "-L", parts.libraries));
  const Words written{"TOP",      "CICC_PATH",       "NVVMIR_LIBRARY_DIR", "PATH",
                      "INCLUDES", "SYSTEM_INCLUDES", "LIBRARIES"};
  for (const auto& [name, variable] : toolkit.settings) {
    if (has(written, name)) continue;
    const bool is_spaced = variable.value.ends_with(' ');
    text += fmt::format("{} {} {}{}\n", name, variable.operation, variable.value,
                        is_spaced ? "$(_SPACE_)" : "");
  }
  return text;
}

}  // namespace nvccw
