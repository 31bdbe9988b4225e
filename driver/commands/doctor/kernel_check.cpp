#include "driver/commands/doctor/kernel_check.hpp"

#include <fmt/format.h>

#include "driver/explain/explain_failure.hpp"
#include "driver/explain/host_finding.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/scratch.hpp"

namespace nvccw {
namespace {

constexpr std::chrono::seconds check_limit{300};
constexpr size_t output_lines_shown = 5;

constexpr std::string_view check_source = R"(#include <stdio.h>
#include <string>
__global__ void square(int* x) { x[threadIdx.x] = threadIdx.x * threadIdx.x; }
int main() {
  int squares[100];
  int* x = 0;
  cudaError_t status = cudaMalloc(&x, 100 * sizeof(int));
  if (status == cudaSuccess) {
    square<<<1, 100>>>(x);
    status = cudaGetLastError();
  }
  if (status == cudaSuccess) {
    status = cudaMemcpy(squares, x, 100 * sizeof(int), cudaMemcpyDeviceToHost);
  }
  if (status != cudaSuccess) {
    printf("%s\n", cudaGetErrorString(status));
    return 1;
  }
  int sum = 0;
  for (int i = 0; i < 100; ++i) sum += squares[i];
  printf("sum %d\n", sum);
  return 0;
}
)";
constexpr int sum_of_squares = 99 * 100 * 199 / 6;

Finding with_output(Finding finding, std::string_view output) {
  Words lines = split_lines(output);
  lines.resize(std::min(lines.size(), output_lines_shown));
  append(finding.notes, lines);
  return finding;
}

Finding compile_finding(const Machine& machine, const Situation& situation,
                        std::string_view output) {
  // The child's own message would be read as more of nvcc's output.
  const std::string_view from_nvcc = output.substr(0, output.find("nvccw: error: "));
  if (auto finding = explain_failure(from_nvcc, machine, situation)) return *finding;
  if (situation.toolchain.host.chosen() == nullptr) {
    return no_host_finding(situation.toolchain, situation.profile, Distribution::of_this_machine());
  }
  return with_output(finding_for("check-failed", {}), output);
}

void run_kernel(const Machine& machine, const Situation& situation, const fs::path& program,
                Checkup& checkup) {
  const auto run = os::capture(os::command_for(program, {}, machine.environment()), check_limit);
  const bool is_right = run.status.ok() && trim(run.text) == fmt::format("sum {}", sum_of_squares);
  checkup.run = is_right ? "passed" : "failed";
  if (is_right) return;
  const std::vector<Cause> causes = causes_in(run.text, situation);
  checkup.errors.push_back(causes.empty()
                               ? with_output(finding_for("gpu-check-failed", {}), run.text)
                               : causes.front().finding());
}

}  // namespace

void check_kernel(const Machine& machine, const Situation& situation, Checkup& checkup) {
  const os::ScratchFolder scratch(os::unused_name_in(situation.temp.usable));
  const fs::path source = scratch.path() / "check.cu";
  const fs::path program = scratch.path() / ("check" + std::string(os::executable_suffix));
  if (!os::write_file(source, check_source)) {
    throw Failure({.code = "cannot-write", .summary = "cannot write " + source.string()});
  }
  const auto compile = os::capture({machine.state.self,
                                    {"nvccw", source.string(), "-o", program.string()},
                                    machine.environment()},
                                   check_limit);
  checkup.compile = compile.status.ok() ? "passed" : "failed";
  if (!compile.status.ok()) {
    checkup.errors.push_back(compile_finding(machine, situation, compile.text));
  } else if (!situation.toolchain.gpu.gpus.empty()) {
    run_kernel(machine, situation, program, checkup);
  }
}

}  // namespace nvccw
