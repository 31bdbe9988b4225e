#include "driver/machine/host_limits.hpp"

#include "driver/machine/header_gate.hpp"
#include "driver/os/files.hpp"

namespace nvccw {
namespace {

struct FamilyGate {
  std::string family;
  std::string version_macro;
  int first;  // the versions to look through
  int last;
  Macros others;
};

std::optional<FamilyGate> gate_for(std::string_view family) {
  const std::vector<FamilyGate> gates{
      {"gcc", "__GNUC__", 3, 60, {{"__linux__", 1}}},
      {"clang", "__clang_major__", 3, 60, {{"__linux__", 1}, {"__GNUC__", 4}, {"__clang__", 1}}},
      {"msvc", "_MSC_VER", 1200, 2100, {{"_WIN32", 1}, {"_WIN64", 1}, {"_M_X64", 100}}},
  };
  for (const auto& gate : gates) {
    if (gate.family == family) return gate;
  }
  return {};
}

bool passes(const std::string& header, Macros macros) {
  // The second is what lets host_config.h be included at all.
  macros.insert({{"__CUDACC__", 1}, {"__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__", 1}});
  return first_header_error(header, macros).empty();
}

std::string read_host_config(const Toolkit& toolkit) {
  fs::path header = find_toolkit_header(toolkit, "crt/host_config.h");
  if (header.empty()) header = find_toolkit_header(toolkit, "host_config.h");
  return os::read_file(header).value_or("");
}

}  // namespace

HostLimits::HostLimits(const Toolkit& toolkit) : header_(read_host_config(toolkit)) {}

bool HostLimits::accepts(const HostCompiler& compiler) const {
  return compiler.macros.empty() || passes(header_, compiler.macros);
}

std::optional<VersionRange> HostLimits::range(std::string_view family) const {
  auto gate = gate_for(family);
  if (!gate) return {};
  std::optional<VersionRange> found;
  for (int version = gate->first; version <= gate->last; ++version) {
    gate->others[gate->version_macro] = version;
    if (passes(header_, gate->others)) {
      found = VersionRange{.oldest = found ? found->oldest : version, .newest = version};
    } else if (found) {
      return found;
    }
  }
  return {};
}

bool HostLimits::is_too_new(const HostCompiler& compiler) const {
  const auto gate = gate_for(compiler.family);
  const auto accepted = range(compiler.family);
  if (!gate || !accepted) return false;
  const auto version = compiler.macros.find(gate->version_macro);
  return version != compiler.macros.end() && version->second > accepted->newest;
}

}  // namespace nvccw
