#pragma once

#include "driver/base/finding.hpp"
#include "driver/machine/machine.hpp"
#include "driver/machine/nvcc_profile.hpp"

namespace nvccw {

// Where the pieces of a toolkit really are. A piece that was not found is empty.
struct ToolkitParts {
  fs::path cicc;
  fs::path libdevice;              // a folder
  std::vector<fs::path> tools;     // folders with ptxas, cudafe++, fatbinary and nvlink
  std::vector<fs::path> includes;  // the first holds cuda_runtime.h
  std::vector<fs::path> system_includes;
  std::vector<fs::path> libraries;  // the first holds cudart
};
NVCCW_RECORD(ToolkitParts, cicc, libdevice, tools, includes, system_includes, libraries)

// A piece that nvcc needs and that is nowhere on this machine in the toolkit's own version.
struct MissingPart {
  std::string name;           // "cicc", "ptxas", "libdevice", "cuda_runtime.h", "cudart", ...
  std::string other_version;  // "PATH (CUDA 12.9)" when only another version was found
};
NVCCW_RECORD(MissingPart, name, other_version)

struct Toolkit {
  fs::path nvcc;    // the binary, by a path beside its nvcc.profile where there is one
  fs::path script;  // a script that does more than exec nvcc, and so runs in its place
  fs::path root;
  Version version;
  std::string origin;                 // "PATH", "CUDA_HOME", "conda", "wheel", "paclet", ...
  Words architectures;                // what -arch accepts: "sm_80", "compute_80", "native", ...
  std::vector<int> dialects;          // what -std accepts: 11, 14, 17, ...
  Words options;                      // the short names in its --help
  std::vector<fs::path> search_path;  // what its nvcc.profile puts before PATH
  NvccProfile settings;               // its nvcc.profile; empty without one
  ToolkitParts parts;
  Words misplaced;  // parts that were found, but not where nvcc looks; each is a sentence
  std::vector<MissingPart> missing;

  [[nodiscard]] std::string name() const { return "CUDA " + version.release().text(); }
};
NVCCW_RECORD(Toolkit, nvcc, script, root, version, origin, architectures, dialects, options,
             search_path, settings, parts, misplaced, missing)

// Something named nvcc, not yet examined.
struct ToolkitLead {
  fs::path program;
  std::string origin;
};

// In a facade's root. It holds the path of the real nvcc.
inline constexpr const char* facade_record = "nvccw-facade";
// The facade whose bin folder holds `program`; else empty.
fs::path facade_of(const fs::path& program);

// In order of preference. Starts no process.
std::vector<ToolkitLead> find_toolkit_leads(const Machine& machine);
// The nvcc in or under a folder that a user named; empty without one.
fs::path nvcc_under(const fs::path& path);

struct ToolkitInspection {
  std::optional<Toolkit> toolkit;
  std::string problem;  // why the lead is no toolkit
};
NVCCW_RECORD(ToolkitInspection, toolkit, problem)

// Throws a Failure for a facade whose toolkit has gone.
ToolkitInspection inspect_toolkit(const Machine& machine, const ToolkitLead& lead);
// Every toolkit once, in order of preference.
std::vector<Toolkit> find_toolkits(const Machine& machine);
// The files whose change can change what is known of the toolkit.
std::vector<fs::path> watched_files(const Toolkit& toolkit);
// The first file of that name in its include folders; empty without one.
fs::path find_toolkit_header(const Toolkit& toolkit, std::string_view name);

}  // namespace nvccw
