#include "driver/rounds/round_judge.hpp"

#include "driver/rounds/build_finding.hpp"
#include "tests/unit/support.hpp"

namespace nvccw {
namespace {

using Event = JournalEntry::Event;

std::optional<Finding> finding_of_round(const std::string& log,
                                        const std::vector<JournalEntry>& journal = {}) {
  const testing::Tree tree;
  const std::string home = tree.root().string();
  os::ProcessState state;
  state.environment = os::Environment({"HOME=" + home, "PATH=" + home});
  state.working_folder = tree.root();

  // The setting has no toolkit and no GPU, whatever the machine that runs the test has.
  const BuildSetting setting{.command = {"make"}, .has_called_nvcc = has_called_nvcc(journal)};
  return diagnose_round(Machine(state), {{"make"}, scan_log(log), log, journal}, setting);
}

std::string blamed(const std::string& log, const std::vector<JournalEntry>& journal = {}) {
  return finding_of_round(log, journal).value_or(Finding{}).code;
}

JournalEntry failed_with(const std::string& code, bool is_probe = false, const Cures& cures = {}) {
  return {.event = Event::failed,
          .nvcc = "/nowhere/nvcc",
          .is_probe = is_probe,
          .finding = Finding{.code = code, .cures = cures},
          .causes = {code}};
}

const std::string old_architecture = "nvcc fatal : Unsupported gpu architecture 'compute_35'\n";
const std::string own_mistake = "m.cpp:1:2: error: 'x' was not declared\nmake: *** [m.o] Error 1\n";

}  // namespace

TEST_CASE("diagnosis: a remark of CMake's is not what stopped it") {
  const std::string remark = "-- Could NOT find Python3 (missing: Development)\n";
  CHECK(blamed(remark + "CMake Error at a:1:\n Target \"a\" links to:\n\n CUDA::cufft\n\n but the "
                        "target was not found.\n") == "cmake-cuda-library-missing");
  CHECK(blamed(remark + "CMake Error at a:1:\n  zlib is needed\n").empty());
  CHECK(blamed(remark + "CMake Error at a:1:\n  Python is needed\n") == "python-headers-missing");
}

TEST_CASE("diagnosis: a build that went on to compile has got past a missing tool") {
  CHECK(blamed("sh: 1: nvcc: not found\n") == "no-toolkit");
  CHECK(blamed("sh: 1: nvcc: not found\n" + own_mistake).empty());
  CHECK(blamed("sh: 1: nvcc: not found\nm.o: undefined reference to `k'\n") == "no-toolkit");
}

TEST_CASE("diagnosis: a probe counts only where it stopped the build") {
  const JournalEntry probe = failed_with("arch-too-old", true);
  CHECK(blamed("CMake Error at a:1:\n" + old_architecture, {probe}) == "arch-too-old");
  CHECK(blamed(old_architecture + own_mistake, {probe}).empty());
  CHECK(blamed("configure: error: nvcc does not work\n", {probe}) == "arch-too-old");
  CHECK(blamed("configure: error: zlib is needed\n", {probe}).empty());
}

TEST_CASE("diagnosis: a mistake in the last compile is the user's own") {
  const JournalEntry start{.event = Event::started};
  const JournalEntry mistake{.event = Event::failed, .nvcc = "/nowhere/nvcc"};
  const std::string error = "m.cu(1): error: identifier \"x\" is undefined\n";
  CHECK(blamed(error, {start, mistake}).empty());
  CHECK(blamed(old_architecture + error, {start, failed_with("arch-too-old"), start, mistake})
            .empty());
}

TEST_CASE("diagnosis: the cures of all failed compiles are merged") {
  const std::string code = "toolkit-headers-missing";
  const auto finding =
      finding_of_round("a.cu:1:2: fatal error: cufft.h: No such file\n",
                       {failed_with(code, false, {{Repair::supplied_libraries, "cufft"}}),
                        failed_with(code, false, {{Repair::supplied_libraries, "nccl"}})});
  CHECK(finding.value_or(Finding{}).cures.values(Repair::supplied_libraries) ==
        Words{"cufft", "nccl"});
}

TEST_CASE("diagnosis: a script's own wording, where no nvcc is in reach") {
  CHECK(finding_of_round("Sorry, we need CUDA to go on.\n")
            .value_or(Finding{})
            .cures.lacks_toolkit());
  CHECK(blamed("meson.build:3:0: ERROR: Problem encountered: get CUDA\n") == "no-toolkit");
  CHECK(blamed("cannot read /home/me/cuda-demo/data\n").empty());
  CHECK(blamed("RuntimeError: CUDA out of memory.\n").empty());
}

}  // namespace nvccw
