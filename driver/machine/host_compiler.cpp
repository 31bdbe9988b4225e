#include "driver/machine/host_compiler.hpp"

#include "driver/machine/gnu_compilers.hpp"
#include "driver/machine/msvc/msvc.hpp"
#include "driver/machine/places.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"

namespace nvccw {

HostCompiler identify_host(const Machine& machine, const std::string& name,
                           const std::vector<fs::path>& search_path, const HostContext& context) {
  if (os::is_windows) return identify_msvc(machine, name, search_path, context);
  fs::path program = name.empty() ? std::string(os::default_host_name) : name;
  if (os::is_folder(name)) program /= std::string(os::default_host_name);
  if (!program.has_parent_path()) {
    std::vector<fs::path> folders = search_path;
    append(folders, path_folders(machine));
    const fs::path found = os::find_program(program.string(), folders);
    if (!found.empty()) program = found;
  }
  return identify_gnu_compiler(machine, program, context);
}

std::vector<HostCompiler> find_host_compilers(const Machine& machine, const HostContext& context,
                                              const std::vector<fs::path>& search_path) {
  if (os::is_windows) return find_msvc_compilers(machine, context);
  std::vector<Place> places;
  for (const auto& folder : path_folders(machine)) places.push_back({folder, "PATH"});
  for (const auto& folder : search_path) places.push_back({folder.lexically_normal(), "toolkit"});
  append(places, find_places(machine, "compilers"));

  std::vector<HostCompiler> compilers;
  std::vector<fs::path> seen;
  const auto is_new = [&](const fs::path& path) {
    const fs::path real = os::real_path(path);
    if (has(seen, real)) return false;
    seen.push_back(real);
    return true;
  };
  for (const auto& place : places) {
    if (!is_new(place.path)) continue;
    std::vector<fs::path> programs = os::list_folder(place.path);
    std::erase_if(programs, [](const auto& program) {
      return !is_cxx_driver_name(program.filename().string()) || !os::is_executable(program) ||
             is_cache_link(program);
    });
    // g++-12 is the better name: it stays the same compiler when the system's default moves on.
    std::stable_partition(programs.begin(), programs.end(), [](const auto& program) {
      return !program.filename().string().ends_with("++");
    });
    for (const auto& program : programs) {
      if (!is_new(program)) continue;
      compilers.push_back(identify_gnu_compiler(machine, program, context));
      compilers.back().origin = place.origin;
    }
  }
  return compilers;
}

bool answers_to(const HostCompiler& compiler, std::string_view name) {
  std::string wanted = to_lower(name);
  if (has(compiler.aliases, wanted) || to_lower(compiler.program.filename().string()) == wanted) {
    return true;
  }
  const size_t number = std::min(wanted.find_first_of("0123456789"), wanted.size());
  const Version version = Version::parse(wanted.substr(number));
  const Words words = split(wanted.substr(0, number), "- @");
  const std::map<std::string, std::string> families{
      {"g++", "gcc"}, {"clang++", "clang"}, {"nvc", "nvc++"}, {"cl", "msvc"}};
  if (words.size() != 1) return false;
  const auto other_name = families.find(words[0]);
  return (other_name == families.end() ? words[0] : other_name->second) == compiler.family &&
         compiler.version.starts_with(version);
}

fs::path cxx_driver_for(const fs::path& program) {
  const std::map<std::string, std::string> drivers{
      {"gcc", "g++"}, {"cc", "c++"}, {"clang", "clang++"}, {"nvc", "nvc++"}};
  Words parts = split(program.filename().string(), "-");
  for (auto& part : parts) {
    if (drivers.contains(part)) part = drivers.at(part);
  }
  fs::path sibling = program.parent_path() / join(parts, "-");
  return os::is_executable(sibling) ? sibling : program;
}

}  // namespace nvccw
