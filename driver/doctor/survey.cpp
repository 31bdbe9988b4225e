#include "driver/doctor/survey.hpp"
#include <fmt/format.h>
#include <algorithm>
#include "driver/compile/call.hpp"
#include "driver/diagnose/catalogue.hpp"
#include "driver/diagnose/evidence/packages.hpp"
#include "driver/diagnose/facts.hpp"
#include "driver/doctor/extensions.hpp"
#include "driver/doctor/warnings.hpp"
#include "driver/machine/compilers.hpp"
#include "driver/machine/msvc/gates.hpp"
#include "driver/machine/msvc/msvc_compilers.hpp"
#include "driver/os/files.hpp"
#include "driver/toolchain/toolchain.hpp"

namespace nvccw {
namespace {

// The profile can name a toolkit or compiler that no search finds.
template <typename Item, typename Same>
void put_first(std::vector<Item>& items, const Item& first, Same same) {
  std::erase_if(items, [&](const Item& item) { return same(item, first); });
  items.insert(items.begin(), first);
}

std::string describe_system(os::System system) {
  const Distribution distribution = Distribution::of_this_machine();
  std::string name = system == os::System::windows ? "Windows" : "Linux";
  if (!distribution.ids.empty() && system == os::System::posix)
    name = distribution.ids.front() + " " + distribution.release;
  return fmt::format("{}, {}", trim(name), os::native_processor);
}

// A trial would only show that the toolkit has no libraries for another target.
Candidate judge_native(const Machine& machine, const Situation& in_use, const Toolkit& toolkit,
                       const HostCompiler& compiler) {
  const std::string native = std::string(os::native_processor) +
                             (in_use.system == os::System::windows ? "-windows" : "-linux");
  if (!compiler.target.empty() && compiler.target != native) {
    return {.compiler = compiler,
            .fitness = Fitness::other_target,
            .why = "it builds for " + compiler.target};
  }

  // What cl needs differs from toolkit to toolkit.
  const bool is_msvc = compiler.family == Family::msvc;
  return try_pair(machine, toolkit, in_use.profile,
                  is_msvc ? msvc::fit_to_toolkit(compiler, toolkit) : compiler);
}

// Nothing where the resolver agrees with a plain compile.
std::optional<Reason> resolvers_advice(const Machine& machine, const Situation& situation) {
  const Resolution resolution = resolve_toolkit(toolkit_question(machine, situation.profile));
  if (!resolution.conflict.empty()) return Reason{"toolkit", "none fits: " + resolution.conflict};
  if (!resolution.toolkit)
    return Reason{"toolkit", "nvccw fix would install CUDA " + resolution.to_install.text()};

  if (os::is_same_file(resolution.toolkit->nvcc, situation.toolkit.nvcc)) return {};
  return Reason{"toolkit", "nvccw init would choose " + resolution.toolkit->describe()};
}

// Returns the situation of a plain compile.
Situation check_plain_compile(const Machine& machine, os::StatusLine& progress, Report& report) {
  progress.show("choosing a toolkit and a compiler");
  Call call(machine, {"check.cu"});
  call.predict_repairs();
  Situation situation = call.situation();
  situation.gpu = find_gpus(machine);

  append(report.warnings, situation.profile.warnings);
  append(report.warnings, python_warnings(machine, situation));
  append(report.warnings, gpu_warnings(machine, situation));
  append(report.warnings, cache_warnings(machine, situation.toolkit));
  append(report.warnings, cmake_warnings(machine, machine.state.working_folder, situation));

  // The table shows the compilers.
  report.reasons = call.plan().reasons;
  std::erase_if(report.reasons, [](const Reason& reason) { return reason.subject == "host"; });
  if (const auto advice = resolvers_advice(machine, situation)) report.reasons.push_back(*advice);

  progress.show("building the built-in kernel");
  check_kernel(machine, situation, report);
  return situation;
}

}  // namespace

void survey_machine(const Machine& machine, const Situation& in_use, os::StatusLine& progress,
                    Report& report) {
  progress.show("looking for toolkits and compilers");
  report.system = describe_system(in_use.system);
  report.gpu = find_gpus(machine);

  report.python = report_on_python(machine, in_use.toolkit);
  report.toolkits = find_toolkits(machine);
  if (in_use.toolkit.has_details) {
    put_first(report.toolkits, in_use.toolkit, [](const Toolkit& one, const Toolkit& other) {
      return os::is_same_file(one.nvcc, other.nvcc);
    });
  }

  const auto family = open_compilers(machine, {.search_path = in_use.toolkit.search_path},
                                     {.sdk = in_use.profile.sdk});
  std::vector<HostCompiler> compilers = family->installed();
  report.sdks = family->describe_sdks();
  const Candidate* chosen = in_use.host.chosen();
  if (chosen != nullptr) {
    put_first(compilers, chosen->compiler, [](const HostCompiler& one, const HostCompiler& other) {
      return one.real_driver == other.real_driver;
    });
  }

  for (const auto& compiler : compilers) {
    CompilerReport row{compiler};
    for (const Toolkit& toolkit : report.toolkits) {
      const bool is_in_use = chosen != nullptr && report.compilers.empty() && row.pairs.empty();
      progress.show(
          fmt::format("trying {} with {} ({} of {})", toolkit.name(), compiler.name(),
                      (report.compilers.size() * report.toolkits.size()) + row.pairs.size() + 1,
                      report.toolkits.size() * compilers.size()));

      const Candidate verdict =
          is_in_use ? *chosen : judge_native(machine, in_use, toolkit, compiler);
      row.pairs.push_back({toolkit.version, verdict.fitness, verdict.why, is_in_use});
    }
    report.compilers.push_back(row);
  }
}

Report examine(const Machine& machine, bool is_public) {
  os::StatusLine progress;
  Report report{.warnings = environment_warnings(machine)};

  // What is installed is worth most when nothing works.
  Situation situation;
  try {
    situation = check_plain_compile(machine, progress, report);
  } catch (const Failure& failure) {
    report.errors.push_back(failure.finding());
  }
  survey_machine(machine, situation, progress, report);
  if (const PythonEnvironment& python = report.python.environment;
      is_portable_without_headers(python)) {
    report.warnings.push_back(
        finding_for("python-headers-missing",
                    {{"windows", truth(true)}, {"portable_python", python.prefix.string()}}));
  }
  for (const BrokenExtension& broken : broken_extensions(machine, report.python.environment))
    report.errors.push_back(broken.finding);

  std::erase_if(report.warnings, [&](const Finding& warning) {
    return std::ranges::find(report.errors, warning.code, &Finding::code) != report.errors.end();
  });
  return is_public ? without_private_details(report, machine.state, situation.profile) : report;
}

}  // namespace nvccw
