#include "shims/compiler_caches.hpp"

#include <fmt/format.h>

#include "driver/machine/places.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "shims/store.hpp"

namespace nvccw {
namespace {

constexpr std::array keys_that_change_objects{
    "host",        "sdk", "arch", "include", "libdevice", "flags", "arch_map", "drop_removed_arch",
    "ptx_fallback"};

// Empty without ccache.
std::string ccache_setting(const Machine& machine, const std::string& key) {
  const fs::path ccache = os::find_program("ccache", path_folders(machine));
  if (ccache.empty()) return {};
  const os::Captured answer = machine.probe(ccache, {"-k", key});
  return answer.status.ok() ? std::string(trim(answer.text)) : "";
}

Words toolchain_identity(const Situation& situation) {
  const Toolchain& toolchain = situation.toolchain;
  Words parts{settings_digest(situation.profile), situation.profile.text("skip_repairs"),
              toolchain.toolkit.version.text()};
  if (const Candidate* chosen = toolchain.host.chosen()) parts.push_back(chosen->compiler.name());
  const bool is_driver_older =
      !toolchain.gpu.cuda.empty() && toolchain.gpu.cuda < toolchain.toolkit.version.release();
  if (is_driver_older || has(situation.profile.list("arch"), "native")) {
    for (const Gpu& gpu : toolchain.gpu.gpus) parts.push_back(std::to_string(gpu.capability));
  }
  return parts;
}

}  // namespace

std::string settings_digest(const Profile& profile) {
  Words parts;
  for (const char* key : keys_that_change_objects) {
    if (profile.settings.contains(key)) append(parts, {key, profile.text(key)});
  }
  return parts.empty() ? "" : digest(parts);
}

fs::path publish_cache_stamp(const Situation& situation) {
  // ccache sets this for the compilers that it runs.
  if (situation.invocation.last("preprocess") == nullptr ||
      situation.environment.get("CCACHE_DISABLE").empty() ||
      !situation.profile.allows_repair("cache-stamp")) {
    return {};
  }
  const std::string text = fmt::format(
      "/* Written by nvccw. ccache always preprocesses a source that includes the word __TIME__,\n"
      "   and so always sees the line below. */\nextern int nvccw_toolchain_{};\n",
      digest(toolchain_identity(situation)));
  return publish_folder(situation.environment, "stamps", "ccache", {.files = {{"stamp.h", text}}}) /
         "stamp.h";
}

std::string ccache_extra_files(const Machine& machine, const Profile& profile) {
  Words files = split(ccache_setting(machine, "extra_files_to_hash"), os::path_list_separator);
  for (const auto& file : profile.files) add_once(files, file.string());
  return join(files, os::path_list_separator);
}

std::vector<Finding> stale_cache_risks(const Machine& machine, const Profile& profile) {
  std::vector<Finding> risks;
  const auto add = [&](const std::string& cause, const std::string& help) {
    risks.push_back({.code = "stale-cache",
                     .summary = "a cache in front of nvccw can miss a changed setting",
                     .notes = {cause},
                     .help = {help}});
  };
  const std::string behind = "put the cache behind nvccw: launcher = \"ccache\"";
  const std::string depend_mode = ccache_setting(machine, "depend_mode");
  if (depend_mode == "true") add("ccache's depend_mode is on, so it never preprocesses", behind);
  if (contains(ccache_setting(machine, "sloppiness"), "time_macros")) {
    add("ccache's sloppiness has time_macros, so it does not always preprocess", behind);
  }
  if (!depend_mode.empty() && !profile.allows_repair("cache-stamp")) {
    add("skip_repairs has cache-stamp", behind);
  }
  const fs::path sccache = os::find_program("sccache", path_folders(machine));
  if (sccache.empty()) return risks;
  const Version version =
      Version::parse(between(machine.probe(sccache, {"--version"}).text, "sccache ", "\n"));
  if (!version.empty() && version < Version{{0, 9}}) {
    add("sccache " + version.text() + " does not look at nvcc's steps", "use sccache 0.9 or later");
  }
  return risks;
}

}  // namespace nvccw
