#pragma once

#include "driver/machine/host_limits.hpp"
#include "driver/resolve/toolchain.hpp"
#include "driver/trial/trial.hpp"

namespace nvccw {

// Finds out whether compilers work with one toolkit, for one request.
class Judge {
 public:
  // The value of -ccbin where it is not the compiler's path; empty for nvcc's default.
  using Spelling = std::optional<std::string>;

  Judge(const Machine& machine, const Profile& profile, const Request& request,
        const Toolchain& toolchain)
      : machine_(machine),
        profile_(profile),
        request_(request),
        toolchain_(toolchain),
        limits_(toolchain.toolkit) {}

  // By the version checks alone: Standing::not_tried when they let it through.
  [[nodiscard]] Candidate screen(const HostCompiler& compiler) const;
  // By a trial, with the header overlay where that helps.
  [[nodiscard]] Candidate compile(const HostCompiler& compiler,
                                  const Spelling& spelling = {}) const;
  [[nodiscard]] Verdict link(const HostCompiler& compiler, const Spelling& spelling = {}) const;

 private:
  [[nodiscard]] TrialSetup setup_for(const HostCompiler& compiler, const Spelling& spelling) const;

  const Machine& machine_;
  const Profile& profile_;
  const Request& request_;
  const Toolchain& toolchain_;
  HostLimits limits_;
};

}  // namespace nvccw
