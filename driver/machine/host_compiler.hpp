#pragma once

#include "driver/base/finding.hpp"
#include "driver/machine/machine.hpp"

namespace nvccw {

struct HostCompiler {
  fs::path program;
  std::string origin;       // "-ccbin", "nvcc's default", "PATH", "conda", ...
  std::string family;       // "gcc", "clang", "nvc++" or "msvc"; empty when unknown
  Version version;          // for msvc, the toolset's: 14.38.33130
  Words aliases;            // other names by which a profile may choose it, such as "vs2019"
  std::string target;       // "x86_64-linux", "aarch64-linux", "x86_64-windows", "x86-windows"
  int dialect = 0;          // its default: 14, 17, 20
  int library_release = 0;  // of libstdc++; 0 for other libraries
  bool own_sysroot = false;
  std::map<std::string, long> macros;  // those that version checks in headers read
  Words nvcc_flags;                    // what nvcc needs in order to use it
  os::EnvironmentChanges environment;  // likewise
  std::vector<fs::path> watched;       // a change to these can change its verdict
  std::string problem;                 // why it cannot compile C++ at all; else empty

  bool needs_conforming_preprocessor = false;  // cl, for this toolkit's headers

  // "gcc 14.2.0"
  [[nodiscard]] std::string name() const {
    return family.empty() ? "unknown compiler" : family + " " + version.text();
  }
};
NVCCW_RECORD(HostCompiler, program, origin, family, version, aliases, target, dialect,
             library_release, own_sysroot, macros, nvcc_flags, environment, watched, problem,
             needs_conforming_preprocessor)

// What the command and the profile say about every compiler.
struct HostContext {
  Words flags;      // host flags that select a toolchain, such as --sysroot
  std::string sdk;  // the profile's Windows SDK
};

// The compiler that nvcc would run for a -ccbin value (a name, file or folder), or by default
// when `name` is empty. `search_path` comes before PATH.
HostCompiler identify_host(const Machine& machine, const std::string& name,
                           const std::vector<fs::path>& search_path, const HostContext& context);
// Every compiler on the machine, once each, the broken ones too.
std::vector<HostCompiler> find_host_compilers(const Machine& machine, const HostContext& context,
                                              const std::vector<fs::path>& search_path = {});
// Whether a profile's "gcc", "clang-17" or "vs2019" describes it.
bool answers_to(const HostCompiler& compiler, std::string_view name);
// g++-12 for gcc-12; `program` itself when it is no C driver or has no such sibling.
fs::path cxx_driver_for(const fs::path& program);

}  // namespace nvccw
