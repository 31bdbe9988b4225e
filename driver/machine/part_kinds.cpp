#include "driver/machine/part_kinds.hpp"

#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"

namespace nvccw {
namespace {

Version unmarked(const Machine& /*machine*/, const fs::path& /*folder*/) { return {}; }

// cicc has no --version, but carries the banner that it writes into PTX.
Version cicc_release(const Machine& /*machine*/, const fs::path& folder) {
  const auto text = os::search_file(os::find_program("cicc", {folder}), "tools, release ", 8,
                                    [](auto after) { return !Version::parse(after).empty(); });
  return Version::parse(text.value_or(""));
}

Version ptxas_release(const Machine& machine, const fs::path& folder) {
  return banner_version(machine.probe(os::find_program("ptxas", {folder}), {"--version"}).text);
}

Version release_from_define(const fs::path& header, std::string_view macro) {
  const auto text = os::search_file(header, "#define " + std::string(macro), 16, [](auto after) {
    return leading_integer(trim(after)).has_value();
  });
  const int number = leading_integer(trim(text.value_or(""))).value_or(0);
  return number == 0 ? Version{} : Version{{number / 1000, number % 1000 / 10}};
}

Version header_release(const Machine& /*machine*/, const fs::path& folder) {
  return release_from_define(folder / "cuda_runtime_api.h", "CUDART_VERSION");
}

Version cudart_release(const Machine& /*machine*/, const fs::path& folder) {
  const auto files = os::expand_pattern(folder / "libcudart.so.*");
  const std::string name = files.empty() ? "" : os::real_path(files.back()).filename().string();
  const Version version = Version::parse(between(name, ".so.", "/"));
  return version.parts.size() > 2 ? version : Version{};
}

}  // namespace

bool PartKind::is_in(const fs::path& folder) const {
  return !folder.empty() &&
         std::any_of(file_patterns.begin(), file_patterns.end(), [&](const auto& pattern) {
           return !os::expand_pattern(folder / pattern).empty();
         });
}

// Sources: the nvcc.profile and file lists of CUDA 4.0 to 13.2, conda-forge's and Debian's
// packages, and NVIDIA's wheels.
PartKind part_kind(std::string_view name) {
  const std::string exe(os::executable_suffix);
  const Words headers{"include", "$TARGET/include"};
  const std::vector<PartKind> kinds{
      {"cicc", {"cicc" + exe}, {"nvvm/bin", "nvvm", "bin", "open64/bin"}, cicc_release},
      {"libdevice", {"libdevice*.bc"}, {"nvvm/libdevice", "libdevice", "nvvm", "lib"}, unmarked},
      {"ptxas", {"ptxas" + exe}, {"bin"}, ptxas_release},
      {"cuda_runtime.h", {"cuda_runtime.h"}, headers, header_release},
      {"host_config.h", {"crt/host_config.h", "crt/host_runtime.h"}, headers, unmarked},
      {"cudart",
       {"libcudart_static.a", "libcudart.so", "cudart.lib", "cudart_static.lib"},
       {"lib64", "$TARGET/lib", "lib/x64", "lib"},
       cudart_release},
  };
  return *std::find_if(kinds.begin(), kinds.end(),
                       [&](const PartKind& kind) { return kind.name == name; });
}

Version banner_version(std::string_view text) {
  const Version release = Version::parse(between(text, ", release ", "\n"));
  const Version full = Version::parse(between(between(text, ", release ", "\n"), ", V", "\n"));
  // Up to 5.0 the second number is a build's, as in "release 5.0, V0.2.1221".
  return !release.empty() && full.starts_with(release) ? full : release;
}

}  // namespace nvccw
