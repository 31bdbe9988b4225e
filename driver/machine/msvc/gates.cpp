// What a toolkit and a toolset ask of each other, host_config.h aside.
#include <fmt/format.h>

#include "driver/machine/header_gate.hpp"
#include "driver/machine/msvc/compilers.hpp"
#include "driver/machine/msvc/msvc.hpp"
#include "driver/os/files.hpp"

namespace nvccw {
namespace {

std::optional<Objection> nvcc_objection(const HostCompiler& compiler, const Toolkit& toolkit) {
  const int year = msvc::release_of(compiler.version).year;
  const Version cuda = toolkit.version.release();
  for (const auto& gate : msvc::tables().nvcc_gates) {
    if (cuda < gate.from || cuda > gate.to) continue;
    if (gate.newest != 0 && year > gate.newest) {
      return Objection{
          true, fmt::format("{} accepts Visual Studio up to {}", toolkit.name(), gate.newest)};
    }
    if (year < gate.oldest) {
      return Objection{
          false, fmt::format("{} needs Visual Studio {} or later", toolkit.name(), gate.oldest)};
    }
  }
  return {};
}

// The check ends in an #error or, in later toolsets, a macro for a static_assert. Only the lines
// from its guard to that one are read: the rest of the header needs all of cl's macros.
std::optional<Objection> library_objection(const HostCompiler& compiler, const Toolkit& toolkit) {
  const auto cl = msvc::recognise_cl(compiler.program, {});
  if (!cl) return {};
  const std::string header = os::read_file(cl->toolset.root / "include/yvals_core.h").value_or("");
  const size_t code = header.find("STL1002");
  const size_t guard = header.rfind("#ifndef _ALLOW_COMPILER_AND_STL_VERSION_MISMATCH", code);
  if (code == std::string::npos || guard == std::string::npos) return {};
  const std::string check = header.substr(guard, header.rfind('\n', code) - guard) + "\n#error\n";
  const Macros macros{{"__CUDACC__", 1},
                      {"__CUDACC_VER_MAJOR__", toolkit.version.part(0)},
                      {"__CUDACC_VER_MINOR__", toolkit.version.part(1)},
                      {"__CUDACC_VER_BUILD__", toolkit.version.part(2)}};
  if (first_header_error(check, macros).empty()) return {};
  const std::string line = header.substr(code, header.find('\n', code) - code);
  return Objection{true, fmt::format("its C++ library needs CUDA {} or newer (STL1002)",
                                     between(line, "CUDA ", " or newer"))};
}

bool rejects_traditional_preprocessor(const Toolkit& toolkit) {
  const fs::path header = find_toolkit_header(toolkit, msvc::tables().preprocessor_header);
  const Macros macros{{"_MSC_VER", 1}, {"_MSVC_TRADITIONAL", 1}};
  return contains(first_header_error(os::read_file(header).value_or(""), macros),
                  "/Zc:preprocessor");
}

}  // namespace

std::optional<Objection> msvc_objection(const HostCompiler& compiler, const Toolkit& toolkit) {
  if (compiler.family != "msvc") return {};
  auto objection = nvcc_objection(compiler, toolkit);
  return objection ? objection : library_objection(compiler, toolkit);
}

HostCompiler fit_msvc(HostCompiler compiler, const Toolkit& toolkit) {
  if (compiler.family != "msvc") return compiler;
  const msvc::Tables& tables = msvc::tables();
  if (has(compiler.nvcc_flags, msvc::local_environment_flag) &&
      toolkit.version < tables.cl_version_needed_before) {
    add_once(compiler.nvcc_flags,
             fmt::format("--cl-version={}", msvc::release_of(compiler.version).year));
  }
  compiler.needs_conforming_preprocessor =
      compiler.version >= tables.conforming_preprocessor_since &&
      rejects_traditional_preprocessor(toolkit);
  return compiler;
}

}  // namespace nvccw
