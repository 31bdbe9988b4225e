#include "driver/resolve/situation.hpp"

#include "config/values.hpp"
#include "driver/machine/places.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/scratch.hpp"
#include "shims/compiler_caches.hpp"

namespace nvccw {
namespace {

TempFacts gather_temp_facts(const os::Environment& environment) {
  TempFacts temp{.usual = os::nvcc_temp_folder(environment)};
  temp.problem = os::temp_folder_problem(temp.usual);
  temp.usable = temp.problem.empty() ? temp.usual : os::usable_temp_folder(environment);
  temp.scratch = os::unused_name_in(temp.usable);
  return temp;
}

std::vector<size_t> find_empty_archives(const Invocation& invocation) {
  constexpr std::string_view signature = "!<arch>\n";
  std::vector<size_t> found;
  for (size_t i = 0; i < invocation.arguments.size(); ++i) {
    const Argument& argument = invocation.arguments[i];
    if (argument.is_input() && argument.words.front().ends_with(".a") &&
        os::read_file(argument.words.front(), signature.size() + 1) == signature) {
      found.push_back(i);
    }
  }
  return found;
}

fs::path find_launcher(const Machine& machine, const Profile& profile) {
  std::string name = profile.text("launcher");
  if (name.empty() || is_path_value(name)) return name;
  fs::path program = os::find_program(name, path_folders(machine));
  if (program.empty()) reject_profile(profile.origin("launcher"), name + " is not in PATH");
  return program;
}

// nvcc's own way to find its folder, for a caller that gives a facade's nvcc by its path.
fs::path called_facade_nvcc(const os::ProcessState& state) {
  const fs::path called = state.arguments.empty() ? "" : state.arguments.front();
  if (!called.has_parent_path()) return {};
  const fs::path full = state.working_folder / called;
  return facade_of(full).empty() ? fs::path() : full;
}

}  // namespace

Situation gather_situation(const Machine& machine, const Words& arguments) {
  Situation situation{.environment = machine.environment(), .profile = load_profile(machine.state)};
  const Profile& profile = situation.profile;
  situation.invocation = parse_invocation(arguments, machine.environment(), profile.list("flags"));
  Request request = request_for(situation.invocation, profile);
  request.first_lead = called_facade_nvcc(machine.state);
  situation.toolchain = resolve_toolchain(machine, profile, request);
  const Phase phase = situation.invocation.phase();
  if (phase == Phase::query) return situation;
  situation.temp = gather_temp_facts(machine.environment());
  situation.empty_archives = find_empty_archives(situation.invocation);
  if (phase == Phase::object) situation.launcher = find_launcher(machine, profile);
  situation.cache_stamp = publish_cache_stamp(situation);
  return situation;
}

}  // namespace nvccw
