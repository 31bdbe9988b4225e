#include "driver/resolve/toolchain.hpp"

#include "driver/machine/gnu_compilers.hpp"
#include "driver/machine/places.hpp"
#include "driver/resolve/choose_host.hpp"
#include "driver/resolve/choose_toolkit.hpp"
#include "shims/toolkit_view.hpp"

namespace nvccw {
namespace {

// Those that config/places.toml and the choice itself read.
constexpr std::array deciding_variables{
    "CUDA",        "CONDA_PREFIX=", "VIRTUAL_ENV=", "NVHPC_ROOT=",     "XDG_DATA",
    "NVCC_CCBIN=", "HOME=",         "APPDATA=",     "NVCCW_SAVED_CUDA"};
constexpr std::array deciding_keys{"toolkit", "host", "sdk", "libdevice", "strict", "skip_repairs"};

Words decision_key(const Machine& machine, const Profile& profile, const Request& request) {
  Words key = machine.compiler_variables();
  for (const auto& entry : machine.environment().entries()) {
    if (std::any_of(deciding_variables.begin(), deciding_variables.end(),
                    [&](const char* prefix) { return entry.starts_with(prefix); })) {
      key.push_back(entry);
    }
  }
  std::sort(key.begin(), key.end());
  for (const char* name : deciding_keys) append(key, {profile.text(name), profile.origin(name)});
  append(key, {os::machine_name(), path_list(path_folders(machine)), request.first_lead.string(),
               request.needs_host ? "host" : "", request.links ? "links" : "", request.host,
               request.host_origin, join(request.architectures, " ")});
  append(key, request.trial_flags);
  return key;
}

std::vector<fs::path> decision_inputs(const Machine& machine, const Toolchain& toolchain) {
  std::vector<fs::path> files = toolchain.watched;
  const auto add = [&](const std::vector<fs::path>& more) {
    for (const auto& file : more) {
      if (!file.empty()) add_once(files, file);
    }
  };
  const HostChoice& host = toolchain.host;
  // A folder's stamp changes when a program is added to it.
  add(path_folders(machine));
  add(watched_files(toolchain.toolkit));
  add(toolchain.gpu.watched);
  add({toolchain.program, toolchain.program.parent_path(), host.dispatcher, host.linker});
  if (!toolchain.facade.empty()) add({toolchain.facade / "bin"});
  if (!host.overlay.empty()) add({host.overlay / "bits" / "mathcalls.h"});
  if (const Candidate* chosen = host.chosen()) {
    add(chosen->compiler.watched);
    add(host.candidates.front().compiler.watched);
  }
  return files;
}

std::chrono::seconds decision_lifetime(const Toolchain& toolchain, const Request& request) {
  const HostChoice& host = toolchain.host;
  if (toolchain.is_provisional || (request.needs_host && host.chosen() == nullptr)) {
    return do_not_keep;
  }
  const bool is_unsure =
      std::any_of(host.candidates.begin(), host.candidates.end(), [](const Candidate& one) {
        return one.standing == Standing::no_verdict || one.compiler.problem == host_is_silent ||
               (one.standing == Standing::chosen && !one.why.empty());
      });
  return is_unsure || !toolchain.toolkit.missing.empty() ? keep_briefly : keep_for_good;
}

Cache::Entry<Toolchain> decide(const Machine& machine, const Profile& profile,
                               const Request& request) {
  Toolchain toolchain = choose_toolkit(machine, profile, request);
  if (request.needs_host) {
    toolchain.host = choose_host(machine, profile, request, toolchain);
    toolchain.gpu = find_gpus(machine);
  }
  std::vector<fs::path> watched = decision_inputs(machine, toolchain);
  // Every warm call reads the rest.
  toolchain.watched.clear();
  for (auto& candidate : toolchain.host.candidates) candidate.compiler.watched.clear();
  return {toolchain, std::move(watched), decision_lifetime(toolchain, request)};
}

}  // namespace

Toolchain resolve_toolchain(const Machine& machine, const Profile& profile,
                            const Request& request) {
  return machine.cache.remember("decision", decision_key(machine, profile, request),
                                [&] { return decide(machine, profile, request); });
}

}  // namespace nvccw
