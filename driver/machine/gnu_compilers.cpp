#include "driver/machine/gnu_compilers.hpp"

#include <fmt/format.h>

#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/scratch.hpp"

namespace nvccw {
namespace {

struct FamilyMacros {
  const char* family;
  std::array<const char*, 3> version;
};
// clang and nvc++ define __GNUC__ too.
constexpr std::array<FamilyMacros, 3> family_macros{{
    {"nvc++", {"__NVCOMPILER_MAJOR__", "__NVCOMPILER_MINOR__", "__NVCOMPILER_PATCHLEVEL__"}},
    {"clang", {"__clang_major__", "__clang_minor__", "__clang_patchlevel__"}},
    {"gcc", {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"}},
}};
using MacroNames = std::vector<std::pair<const char*, const char*>>;
const MacroNames processor_macros{
    {"__x86_64__", "x86_64"}, {"__aarch64__", "aarch64"}, {"__powerpc64__", "powerpc64le"},
    {"__i386__", "x86"},      {"__arm__", "arm"},         {"__riscv", "riscv64"}};
const MacroNames system_macros{
    {"__ANDROID__", "android"}, {"__linux__", "linux"}, {"_WIN32", "mingw"}, {"__QNX__", "qnx"}};
const Words gate_macro_prefixes{"__GNUC",    "__clang",     "__NVCOMPILER",   "__PGI",
                                "__INTEL",   "__ICC",       "__linux",        "__x86_64",
                                "__aarch64", "__powerpc64", "_LIBCPP_VERSION"};

// With no header at all it still tells what it is.
constexpr std::string_view identity_source = R"(#if defined(__has_include)
#if __has_include(<cstddef>)
#include <cstddef>
#endif
#endif
)";

std::map<std::string, long> read_macros(std::string_view output) {
  std::map<std::string, long> macros;
  for (const auto& line : split_lines(output)) {
    const Words words = split(line, " ");
    if (words.size() != 3 || words[0] != "#define") continue;
    if (const auto number = leading_integer(words[2])) macros[words[1]] = *number;
  }
  return macros;
}

std::string first_defined(const std::map<std::string, long>& macros, const MacroNames& names) {
  for (const auto& [macro, name] : names) {
    if (macros.contains(macro)) return name;
  }
  return "unknown";
}

void read_identity(std::map<std::string, long> macros, HostCompiler& compiler) {
  for (const auto& [family, names] : family_macros) {
    if (!compiler.family.empty() || !macros.contains(names[0])) continue;
    compiler.family = family;
    for (const char* name : names) compiler.version.parts.push_back(static_cast<int>(macros[name]));
  }
  compiler.target =
      first_defined(macros, processor_macros) + "-" + first_defined(macros, system_macros);
  const long standard = macros["__cplusplus"];
  compiler.dialect = standard < 201100 ? 3 : static_cast<int>(standard / 100 % 100);
  compiler.library_release = static_cast<int>(macros["_GLIBCXX_RELEASE"]);
  for (const auto& macro : macros) {
    if (std::any_of(gate_macro_prefixes.begin(), gate_macro_prefixes.end(),
                    [&](const auto& prefix) { return macro.first.starts_with(prefix); })) {
      compiler.macros.insert(macro);
    }
  }
}

// -v names the files whose upgrade changes a verdict: the back end and the two libraries.
void read_installation(std::string_view output, HostCompiler& compiler) {
  bool sees_system = false;
  const Words folders =
      split_lines(between(output, "#include <...> search starts here:", "End of search list"));
  for (const auto& line : folders) {
    const fs::path folder = std::string(trim(line));
    sees_system = sees_system || os::is_same_file(folder, "/usr/include");
    for (const auto* header : {"features.h", "bits/mathcalls.h", "bits/c++config.h", "__config"}) {
      if (os::is_file(folder / header)) compiler.watched.push_back(folder / header);
    }
  }
  compiler.own_sysroot = !folders.empty() && !sees_system;
  for (const auto& line : split_lines(output)) {
    const Words words = split(line, " ");
    if (!words.empty() && words[0].ends_with("/cc1plus")) compiler.watched.emplace_back(words[0]);
  }
  // clang takes the newest gcc beside this one.
  const fs::path gcc = std::string(between(output, "Selected GCC installation: ", "\n"));
  if (!gcc.empty()) compiler.watched.push_back(gcc.parent_path());
}

std::string probe_problem(const os::Captured& answer) {
  if (contains(answer.text, probe_reply)) return std::string(host_is_nvccw);
  if (answer.timed_out) return std::string(host_is_silent);
  if (answer.status.signal != 0) return fmt::format("crashes with signal {}", answer.status.signal);
  if (answer.status.ok()) return {};
  if (contains(answer.text, "cc1plus")) return "has no C++ compiler (cc1plus)";
  for (const auto& line : split_lines(answer.text)) {
    if (contains(line, "error")) return "fails: " + line.substr(0, 200);
  }
  return fmt::format("fails with status {}", answer.status.code);
}

Cache::Entry<HostCompiler> examine_compiler(const Machine& machine, const fs::path& program,
                                            const HostContext& context) {
  const os::ScratchFolder scratch(
      os::unused_name_in(os::usable_temp_folder(machine.environment())));
  const fs::path source = scratch.path() / "identity.cpp";
  if (!os::write_file(source, identity_source)) {
    return {HostCompiler{.program = program}, {}, do_not_keep};
  }
  Words arguments = context.flags;
  append(arguments, {std::string(probe_argument), "-E", "-dM", "-v", source.string()});
  const os::Captured answer = machine.probe(program, arguments);
  HostCompiler compiler{.program = program, .watched = {program}, .problem = probe_problem(answer)};
  if (compiler.problem.empty()) {
    read_identity(read_macros(answer.text), compiler);
    read_installation(answer.text, compiler);
    return {compiler, compiler.watched};
  }
  // The driver's own -v still says what it is.
  compiler.version = Version::parse(between(answer.text, "\ngcc version ", " "));
  if (!compiler.version.empty()) compiler.family = "gcc";
  return {compiler, compiler.watched, answer.timed_out ? keep_briefly : do_not_keep};
}

// For a compiler that cannot say: a prefix such as aarch64-linux-gnu- marks a cross compiler.
std::string target_from_name(const fs::path& program) {
  const Words parts = split(program.filename().string(), "-");
  const bool has_prefix = parts.size() > 2 && has(parts, "linux");
  return (has_prefix ? parts[0] : std::string(os::native_processor)) + "-linux";
}

}  // namespace

HostCompiler identify_gnu_compiler(const Machine& machine, const fs::path& program,
                                   const HostContext& context) {
  HostCompiler compiler{.program = program};
  if (!os::is_executable(program)) {
    compiler.problem = host_is_absent;
    compiler.watched = {program};
  } else {
    Words key = machine.compiler_variables();
    append(key, context.flags);
    // A script or a cache's link finds the real compiler through PATH.
    append(key, {program.string(), machine.environment().get("PATH")});
    compiler = machine.cache.remember("compiler", key,
                                      [&] { return examine_compiler(machine, program, context); });
  }
  if (compiler.target.empty()) compiler.target = target_from_name(program);
  return compiler;
}

bool is_cxx_driver_name(std::string_view name) {
  const size_t pluses = name.find("++");
  if (pluses == std::string_view::npos) return false;
  const Words before = split(name.substr(0, pluses), "-");
  return !before.empty() && has(Words{"g", "clang", "nvc"}, before.back()) &&
         name.find_first_not_of("-.0123456789", pluses + 2) == std::string_view::npos;
}

}  // namespace nvccw
