#include "driver/resolve/substitutes.hpp"

#include <fmt/format.h>

#include "driver/invocation/quoting.hpp"
#include "driver/invocation/tokens.hpp"
#include "driver/machine/msvc/msvc.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"

namespace nvccw {
namespace {

bool any_starts_with(const Words& words, std::string_view prefix) {
  return std::any_of(words.begin(), words.end(),
                     [&](const auto& word) { return word.starts_with(prefix); });
}

// Only upward: a lower dialect would reject code that the displaced compiler took.
Words dialect_flags(const HostCompiler& substitute, const HostCompiler& displaced,
                    const Toolkit& toolkit, const Request& request) {
  if (any_starts_with(request.trial_flags, "-std=") ||
      any_starts_with(request.host_flags, "-std=")) {
    return {};
  }
  int dialect = 0;
  for (const int known : toolkit.dialects) {
    if (known <= displaced.dialect) dialect = std::max(dialect, known);
  }
  return dialect > substitute.dialect ? Words{fmt::format("-std=c++{}", dialect)} : Words{};
}

// conda's compilers carry a libc of their own, and then miss the system's other libraries.
Words system_root_flags() {
  const std::string multiarch = fmt::format("{}-linux-gnu", os::native_processor);
  Words flags{"--sysroot=/"};
  if (os::is_folder("/usr/include/" + multiarch)) {
    append(flags, {"-idirafter/usr/include/" + multiarch, "-B/usr/lib/" + multiarch,
                   "-Wl,-rpath-link,/usr/lib/" + multiarch});
  }
  for (auto& flag : flags) flag = for_host_compiler(flag);
  return flags;
}

}  // namespace

bool is_part_of_system(const Toolkit& toolkit) {
  return has(toolkit.parts.includes, fs::path("/usr/include"));
}

void rank_substitutes(std::vector<HostCompiler>& compilers, const HostCompiler& displaced) {
  const std::string family = displaced.family.empty() ? "gcc" : displaced.family;
  const auto group = [&](const HostCompiler& compiler) {
    const bool is_kin = compiler.family == family;
    const bool is_newer =
        is_kin && !displaced.version.empty() && compiler.version > displaced.version;
    const Words families{"gcc", "clang"};
    return std::tuple(
        compiler.own_sysroot, !is_kin,
        std::find(families.begin(), families.end(), compiler.family) - families.begin(), is_newer);
  };
  if (os::is_windows) {
    // They come newest first, and all share one C++ library interface.
    std::stable_partition(compilers.begin(), compilers.end(),
                          [&](const auto& one) { return one.version == displaced.version; });
    return;
  }
  std::stable_sort(compilers.begin(), compilers.end(), [&](const auto& one, const auto& other) {
    if (group(one) != group(other)) return group(one) < group(other);
    return std::get<3>(group(one)) ? one.version < other.version : one.version > other.version;
  });
}

std::vector<HostCompiler> fit_substitute(HostCompiler substitute, const HostCompiler& displaced,
                                         const Toolkit& toolkit, const Request& request) {
  if (substitute.family == "msvc") return {fit_msvc(std::move(substitute), toolkit)};
  std::vector<HostCompiler> ways{substitute};
  const auto prefer_with = [&](const Words& flags) {
    if (flags.empty()) return;
    HostCompiler better = ways.front();
    append(better.nvcc_flags, flags);
    ways.insert(ways.begin(), std::move(better));
  };
  if (substitute.own_sysroot && (!displaced.own_sysroot || is_part_of_system(toolkit)) &&
      substitute.target.starts_with(os::native_processor) &&
      !any_starts_with(request.host_flags, "--sysroot") && os::is_file("/usr/include/features.h")) {
    prefer_with(system_root_flags());
    ways.front().watched.emplace_back("/usr/include/features.h");
  }
  prefer_with(dialect_flags(substitute, displaced, toolkit, request));
  return ways;
}

bool has_newer_library(const HostCompiler& displaced, const HostCompiler& substitute) {
  if (displaced.family == "msvc" || !displaced.problem.empty()) return false;
  return displaced.library_release > substitute.library_release ||
         (displaced.library_release == substitute.library_release &&
          displaced.family == substitute.family && displaced.version > substitute.version);
}

Words own_host_flags(const HostCompiler& compiler) {
  Words flags;
  for (const auto& argument : parse_invocation(compiler.nvcc_flags, {}).arguments) {
    if (argument.is(Role::host_options)) append(flags, host_words(argument.value));
  }
  return flags;
}

}  // namespace nvccw
