#include "driver/commands/doctor/doctor_command.hpp"

#include "driver/commands/doctor/kernel_check.hpp"
#include "driver/commands/doctor/report.hpp"
#include "driver/commands/doctor/survey.hpp"
#include "driver/commands/doctor/warnings.hpp"
#include "driver/resolve/plan.hpp"
#include "shims/compiler_caches.hpp"

namespace nvccw {
namespace {

// Errors last, so that they stay on the screen.
Json findings_json(const Checkup& checkup) {
  Json findings = Json::array();
  const auto add = [&](const Finding& finding, const char* severity) {
    findings.push_back(finding);
    findings.back()["severity"] = severity;
  };
  for (const auto& warning : checkup.warnings) {
    const auto is_same = [&](const Finding& error) { return error.code == warning.code; };
    if (std::none_of(checkup.errors.begin(), checkup.errors.end(), is_same))
      add(warning, "warning");
  }
  for (const auto& error : checkup.errors) add(error, "error");
  return findings;
}

Json examine(const Machine& machine) {
  Progress progress;
  Checkup checkup{.warnings = environment_warnings(machine)};
  std::optional<Situation> situation;
  std::vector<Reason> reasons;
  try {
    progress.show("choosing a toolkit and a compiler");
    situation = gather_situation(machine, {"check.cu"});
    append(checkup.warnings, gpu_warnings(machine, *situation));
    append(checkup.warnings,
           cmake_warnings(machine, machine.state.working_folder, situation->toolchain));
    append(checkup.warnings, stale_cache_risks(machine, situation->profile));
    reasons = make_plan(*situation).reasons;
    progress.show("building the built-in kernel");
    check_kernel(machine, *situation, checkup);
  } catch (const Failure& failure) {
    // What is installed is worth most when nothing works.
    checkup.errors.push_back(failure.finding());
  }
  Json report = survey_machine(machine, situation ? situation->profile : Profile{},
                               situation ? &situation->toolchain : nullptr, progress);
  // The table shows the compilers.
  std::erase_if(reasons, [](const Reason& reason) { return reason.subject == "host"; });
  report["reasons"] = reasons;
  report["kernel"] = {{"compile", checkup.compile}, {"run", checkup.run}};
  report["findings"] = findings_json(checkup);
  report["ok"] = checkup.errors.empty();
  return report;
}

}  // namespace

int run_doctor(const Machine& machine, const CommandInput& input) {
  Json report = examine(machine);
  const bool is_public = input.has_option("report");
  if (is_public) report = without_personal_paths(std::move(report), machine.state);
  if (input.has_option("json")) {
    os::print(json_text(report));
  } else {
    os::print(is_public ? "```text\n" + report_text(report) + "```\n" : report_text(report));
  }
  return report.at("ok") ? 0 : 1;
}

}  // namespace nvccw
