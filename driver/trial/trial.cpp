#include "driver/trial/trial.hpp"

#include "driver/machine/places.hpp"
#include "driver/os/files.hpp"
#include "driver/os/scratch.hpp"

namespace nvccw {
namespace {

constexpr std::chrono::seconds trial_limit{60};
constexpr size_t kept_output = size_t{16} << 10U;

struct TrialProgram {
  const char* file;
  std::string_view source;
  Words arguments;
};

// The headers are those in which nvcc's front end has met library code that it cannot read.
constexpr std::string_view compile_trial_source = R"(#include <cmath>
#include <cstdio>
#include <algorithm>
#include <string>
#include <vector>
#include <functional>
#include <memory>
__global__ void trial(float* x) { x[threadIdx.x] = sinf(x[0]); }
)";

constexpr std::string_view link_trial_source = R"(extern "C" int cudaDeviceReset();
int main() {
  int* status = new int(cudaDeviceReset());
  try { throw *status; } catch (int thrown) { return thrown; }
}
)";

bool ended_for_a_passing_reason(const os::Captured& run) {
  constexpr std::array signs{"No space left",
                             "Disk quota",
                             "Cannot allocate memory",
                             "out of memory",
                             "Killed",
                             "due to signal 9",
                             "due to signal 15",
                             "Terminated",
                             "Too many open files",
                             "Input/output error",
                             "Resource temporarily unavailable"};
  return run.timed_out || run.status.signal != 0 ||
         std::any_of(signs.begin(), signs.end(),
                     [&](const char* sign) { return contains(run.text, sign); });
}

Verdict read_verdict(const os::Captured& run) {
  Verdict verdict;
  if (run.status.ok()) {
    verdict.outcome = Outcome::passed;
    const std::string_view number = between(run.text, "-arch compute_", " ");
    if (!number.empty()) verdict.default_architecture = "compute_" + std::string(number);
    return verdict;
  }
  verdict.outcome = ended_for_a_passing_reason(run) ? Outcome::unknown : Outcome::failed;
  for (const auto& line : split_lines(run.text)) {
    if (line.starts_with("#$ ") || line.starts_with("# --error")) continue;
    if (verdict.output.size() < kept_output) verdict.output += line + "\n";
    const bool is_error = contains(line, "error") || contains(line, "fatal") ||
                          contains(line, "undefined reference") || contains(line, "cannot find") ||
                          contains(line, "not found");
    if (is_error && verdict.evidence.empty()) verdict.evidence = trim(line).substr(0, 300);
  }
  if (run.timed_out) verdict.evidence = "the trial did not end in time";
  if (verdict.evidence.empty()) {
    verdict.evidence = "nvcc ended with status " + std::to_string(run.status.code);
  }
  return verdict;
}

Verdict run_trial(const Machine& machine, const TrialSetup& setup, const TrialProgram& program) {
  const os::ScratchFolder scratch(
      os::unused_name_in(os::usable_temp_folder(machine.environment())));
  if (!os::write_file(scratch.path() / program.file, program.source)) {
    return {.evidence = "the trial could not be written to " + scratch.path().string()};
  }
  Words arguments = setup.flags;
  append(arguments, program.arguments);
  append(arguments, {"-v", program.file});
  const os::Environment environment = machine.probe_environment()
                                          .with({{"PATH", path_list(path_folders(machine))}})
                                          .with(setup.environment)
                                          .with(os::temp_folder_variables(scratch.path()));
  Verdict verdict = read_verdict(os::capture(os::command_for(setup.nvcc, arguments, environment),
                                             trial_limit, scratch.path()));
  // Not every tool says why it could not write.
  constexpr uintmax_t room_for_a_trial = uintmax_t{16} << 20U;
  boost::system::error_code error;
  if (verdict.outcome == Outcome::failed &&
      fs::space(scratch.path(), error).available < room_for_a_trial && !error) {
    verdict.outcome = Outcome::unknown;
  }
  return verdict;
}

Verdict cached_trial(const Machine& machine, const TrialSetup& setup, const TrialProgram& program) {
  Words key = machine.compiler_variables();
  append(key, setup.flags);
  append(key, {setup.nvcc.string(), program.file});
  for (const auto& [name, value] : setup.environment)
    key.push_back(name + "=" + value.value_or(""));
  for (const auto& file : setup.watched) key.push_back(file.string());
  return machine.cache.remember("trial", key, [&] {
    const Verdict verdict = run_trial(machine, setup, program);
    // What is missing for a failed trial cannot be watched, so that verdict does not last.
    const auto lifetime = verdict.outcome == Outcome::passed   ? keep_for_good
                          : verdict.outcome == Outcome::failed ? keep_briefly
                                                               : do_not_keep;
    return Cache::Entry<Verdict>{verdict, setup.watched, lifetime};
  });
}

}  // namespace

Verdict try_compile(const Machine& machine, const TrialSetup& setup) {
  return cached_trial(machine, setup, {"trial.cu", compile_trial_source, {"-c"}});
}

Verdict try_link(const Machine& machine, const TrialSetup& setup) {
  return cached_trial(machine, setup, {"trial.cpp", link_trial_source, {"-o", "trial.exe"}});
}

}  // namespace nvccw
