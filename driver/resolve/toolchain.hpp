#pragma once

#include "config/profile.hpp"
#include "driver/invocation/invocation.hpp"
#include "driver/machine/gpu.hpp"
#include "driver/machine/host_compiler.hpp"
#include "driver/machine/toolkit.hpp"

namespace nvccw {

enum class Standing {
  chosen,
  broken,  // absent, or cannot compile C++ at all
  too_new,
  too_old,
  other_target,
  failed_compile,
  failed_link,
  no_verdict,
  not_tried,
};
NLOHMANN_JSON_SERIALIZE_ENUM(Standing, {{Standing::chosen, "chosen"},
                                        {Standing::broken, "broken"},
                                        {Standing::too_new, "too-new"},
                                        {Standing::too_old, "too-old"},
                                        {Standing::other_target, "other-target"},
                                        {Standing::failed_compile, "failed-compile"},
                                        {Standing::failed_link, "failed-link"},
                                        {Standing::no_verdict, "no-verdict"},
                                        {Standing::not_tried, "not-tried"}})

struct Candidate {
  HostCompiler compiler;
  Standing standing = Standing::not_tried;
  std::string why;       // "CUDA 12.4 accepts gcc up to 13", or the trial's first error
  Words clashing_names;  // math functions that the header overlay must hide for it
  std::string default_architecture;
};
NVCCW_RECORD(Candidate, compiler, standing, why, clashing_names, default_architecture)

// The origin of the g++ that is taken for a gcc which cannot link C++.
inline constexpr std::string_view cxx_driver_origin = "beside the C driver";

struct HostChoice {
  // The first is the one that nvcc would use without us. Those after the chosen one are left out.
  std::vector<Candidate> candidates;
  Words untried;        // the programs of those
  fs::path overlay;     // the header overlay's folder, where one is needed
  fs::path linker;      // the displaced compiler, where it still links
  fs::path dispatcher;  // the nvccw-host that runs the right one of the two, where needed

  // Null when no candidate works: the command then runs as given.
  [[nodiscard]] const Candidate* chosen() const;
  [[nodiscard]] bool is_substitute() const {
    return chosen() != nullptr && chosen() != &candidates.front();
  }
};
NVCCW_RECORD(HostChoice, candidates, untried, overlay, linker, dispatcher)

struct Toolchain {
  Toolkit toolkit;
  fs::path program;  // what to run: the toolkit's nvcc, its script, or nvcc in a mended layout
  fs::path facade;   // the toolkit's, when the call came through one
  fs::path displaced_facade;  // the one it came through, when that is another toolkit's
  HostChoice host;            // empty for a query such as --version
  GpuFacts gpu;               // likewise
  std::vector<Reason> reasons;

  // For the cache alone.
  std::vector<fs::path> watched;
  bool is_provisional = false;  // installing something anywhere could change it
};
NVCCW_RECORD(Toolchain, toolkit, program, facade, displaced_facade, host, gpu, reasons, watched,
             is_provisional)

// The parts of a command that bear on the choice of tools. With the profile and the machine, it
// is the key under which the choice is cached.
struct Request {
  fs::path first_lead;  // an nvcc that comes before PATH's: the facade's that was called
  bool needs_host = true;
  bool links = true;
  std::string host;         // the caller's -ccbin; empty for nvcc's default
  std::string host_origin;  // where that came from
  Words trial_flags;        // nvcc flags that select a toolchain
  Words host_flags;         // those of them that the host compiler receives
  Words architectures;      // only where another toolkit may be taken for them
};

// Whether a -ccbin value names nvccw's own host role, and so asks for no compiler in particular.
bool names_host_role(std::string_view value);
Request request_for(const Invocation& invocation, const Profile& profile);

// Cached: a warm call reads one file and starts no process. Throws a Failure when there is no
// toolkit, or when the profile names something that is not installed.
Toolchain resolve_toolchain(const Machine& machine, const Profile& profile, const Request& request);

}  // namespace nvccw
