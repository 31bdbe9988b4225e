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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, compiler, standing, why, clashing_names,
                                   default_architecture)

struct HostChoice {
  // The first is the one that nvcc would use without us. Those after the chosen one are left out.
  std::vector<Candidate> candidates;
  fs::path overlay;     // the header overlay's folder, where one is needed
  fs::path dispatcher;  // the nvccw-host that links with the displaced compiler, where needed

  // Null when no candidate works: the command then runs as given.
  [[nodiscard]] const Candidate* chosen() const;
  [[nodiscard]] bool is_substitute() const {
    return chosen() != nullptr && chosen() != &candidates.front();
  }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostChoice, candidates, overlay, dispatcher)

struct Toolchain {
  Toolkit toolkit;
  fs::path program;  // what to run: the toolkit's nvcc, its script, or nvcc in a mended layout
  HostChoice host;   // empty for a query such as --version
  GpuFacts gpu;      // likewise
  std::vector<Reason> reasons;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Toolchain, toolkit, program, host, gpu, reasons)

// The parts of a command that bear on the choice of tools. With the profile and the machine, it
// is the key under which the choice is cached.
struct Request {
  bool needs_host = true;
  bool links = true;
  std::string host;         // the caller's -ccbin; empty for nvcc's default
  std::string host_origin;  // where that came from
  Words trial_flags;        // nvcc flags that select a toolchain
  Words host_flags;         // those of them that the host compiler receives
  Words architectures;      // only where another toolkit may be taken for them
};

Request request_for(const Invocation& invocation, const Profile& profile);

// Cached: a warm call reads one file and starts no process. Throws a Failure when there is no
// toolkit, or when the profile names something that is not installed.
Toolchain resolve_toolchain(const Machine& machine, const Profile& profile, const Request& request);

}  // namespace nvccw
