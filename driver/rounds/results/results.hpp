#pragma once

#include "driver/machine/built/verdict.hpp"
#include "driver/provision/python/python_installer.hpp"
#include "driver/rounds/round.hpp"

// What a status of 0 can hide.
namespace nvccw {

struct Flaw {
  Finding finding;
  std::vector<PythonPackage> packages;  // those that a next round has to build anew
  bool has_failed_install = false;      // of what its cure needs
  bool is_certain = false;         // for missing CUDA: more than a word in the output speaks for it
  bool is_asked_for = false;       // an option has asked for what is missing
  bool offers_next_round = false;  // a help line of its own runs the build again with --yes
};

inline bool has_gpu_code(const std::vector<FileVerdict>& files) {
  return std::ranges::any_of(files, [](const FileVerdict& file) { return !file.code.empty(); });
}

struct PackageVerdict {
  PythonPackage package;
  bool is_new = false;         // this run has installed it
  bool is_built_here = false;  // and from its sources
  std::vector<FileVerdict> files;
};

// What the run has made, as far as it has to do with CUDA or torch.
struct Results {
  std::vector<FileVerdict> files;
  std::vector<PackageVerdict> packages;  // those that it has installed, or that the command names
  GpuFacts gpus;

  [[nodiscard]] std::vector<FileVerdict> built_here() const;
};

// `made` are the files of all rounds since `began`.
Results read_results(const Machine& machine, const PythonInstaller& installer, const Round& round,
                     const std::set<fs::path>& made, os::Moment began);

// `earlier_torch` is the version that was active when the round began.
std::vector<Flaw> flaws_in(const Results& results, const PythonEnvironment& python,
                           const std::string& earlier_torch);

// A compile has failed through a fault of the machine, and the command has gone on.
std::optional<Finding> ignored_failure(const Machine& round_machine, const RoundPlan& plan,
                                       const Round& round);

// The project has CUDA sources, and the build has gone on without them.
std::optional<Flaw> missing_cuda(const Machine& machine, const RoundPlan& plan, const Round& round,
                                 const Results& results);

// What the user's own options and variables say.
enum class CudaChoice { open, on, off };
CudaChoice cuda_choice(const Words& command, const os::Environment& environment);

}  // namespace nvccw
