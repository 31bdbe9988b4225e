#include "driver/rounds/build_finding.hpp"
#include <boost/algorithm/string/replace.hpp>
#include <ranges>
#include "config/profile/load_profile.hpp"
#include "driver/command/build_command.hpp"
#include "driver/diagnose/evidence/advice.hpp"
#include "driver/diagnose/evidence/host_finding.hpp"
#include "driver/diagnose/evidence/machine_facts.hpp"
#include "driver/machine/cuda_libraries.hpp"
#include "driver/machine/python.hpp"
#include "driver/machine/toolkit.hpp"
#include "driver/machine/toolkit_search.hpp"
#include "driver/machine/torch_settings.hpp"
#include "driver/os/files.hpp"
#include "driver/os/terminal.hpp"
#include "driver/repairs/plan/architectures.hpp"

namespace nvccw {
namespace {

void add_repeat_facts(Facts& facts, const BuildCommand& command,
                      const os::Environment& environment) {
  if (command.step(BuildTool::uv) != nullptr) facts["uv"] = truth(true);
  if (has(command.words, "--no-build-isolation") || environment.get("UV_NO_BUILD_ISOLATION") == "1")
    facts.erase("isolated_build");
  if (contains(command.text(), "-DCMAKE_CUDA_ARCHITECTURES"))
    facts["names_cmake_archs"] = truth(true);

  // An option can be added only to a command that is the tool itself.
  if (command.is_shell_line) return;
  const std::string again = "nvccw run -- " + command.text();
  if (command.has(Trait::installer)) facts["pip_command"] = again;
  if (command.step(BuildTool::cmake) != nullptr) facts["cmake_command"] = again;
}

void add_loader_facts(Facts& facts, const Machine& machine, const BuildSetting& setting,
                      const PythonEnvironment& python) {
  const std::string library = fact(facts, "library");
  if (!contains(library, ".so")) return;

  std::vector<fs::path> own;
  if (setting.has_called_nvcc && setting.toolkit) own = setting.toolkit->parts.libraries;
  const fs::path file = find_unloaded_library(machine, python, library, own);
  if (file.empty()) return;

  facts.emplace("loader_file", file.string());
  facts.emplace("loader_path",
                list_with(file.parent_path(), "LD_LIBRARY_PATH", machine.environment()));
}

// The profile's, or else those of this machine's GPUs. all-major is only in CMake 3.23 and later.
void add_architecture_lists(Facts& facts, const BuildSetting& setting, const Toolkit& toolkit) {
  const auto number_of = [](const Architecture& one) {
    return std::to_string(one.number) + one.suffix;
  };

  // sm_86 and compute_86 are one number.
  Words chosen;
  for (const Architecture& named : setting.profile.arch.named) add_once(chosen, number_of(named));
  if (chosen.empty()) {
    for (const Gpu& gpu : setting.gpus.gpus) add_once(chosen, std::to_string(gpu.capability));
  }

  const Words majors =
      texts_of(group_members(toolkit, ArchitectureChoice::Group::all_major), number_of);
  facts["cmake_archs"] = join(chosen.empty() ? majors : chosen, ";");
  facts["chosen_archs"] = join(chosen, ";");
  if (chosen.size() == 1) facts["chosen_arch"] = chosen.front();
}

void add_torch_facts(Facts& facts, const Machine& machine, const BuildSetting& setting,
                     const PythonEnvironment& python) {
  if (python.torch && !python.torch->cuda.empty()) {
    const Version release = python.torch->cuda.release();
    const Version logged = Version::parse(fact(facts, "torch_cuda") + fact(facts, "exact_cuda"));
    facts["active_torch"] = python.torch->version;
    facts["other_torch"] = truth(holds(facts, Flag::isolated_build) &&
                                 (logged.empty() || logged.release() != release));
    facts.emplace("torch_cuda", release.text());
  }
  facts["no_torch"] = truth(!python.torch);
  if (!setting.toolkit) return;

  facts["torch_arch_list"] =
      torch_architectures_to_build(machine, setting.profile, python.torch, *setting.toolkit);
}

// The journal knows best which nvcc has run, and then the log.
std::optional<Toolkit> toolkit_of_round(const Machine& machine, const FailedRound& round,
                                        const std::vector<Toolkit>& installed) {
  for (const JournalEntry& entry : std::views::reverse(round.journal)) {
    if (entry.nvcc.empty()) continue;
    if (const auto toolkit = inspect_toolkit(machine, {entry.nvcc, "the build"}).toolkit)
      return with_details(machine, *toolkit);
  }
  if (installed.empty()) return {};

  const Version logged = Version::parse(fact(round.seen.clues, "cuda")).release();
  const auto same = std::ranges::find_if(
      installed, [&](const Toolkit& toolkit) { return toolkit.version.release() == logged; });
  return same == installed.end() ? installed.front() : *same;
}

void add_journal_facts(Facts& facts, const std::vector<JournalEntry>& journal) {
  const bool has_failed = std::ranges::any_of(journal, [&](const JournalEntry& entry) {
    return !entry.nvcc.empty() && entry.event == JournalEntry::Event::failed && !entry.is_probe;
  });

  facts["nvcc_called"] = truth(has_called_nvcc(journal));
  facts["bypassed"] = truth(!has_failed);
}

void add_working_host_facts(Facts& facts, const HostCompiler& compiler) {
  const std::string cxx = compiler.cxx_driver.string();
  facts["host_works"] = truth(true);
  facts["working_host"] = compiler.name();
  facts["working_cxx"] = cxx;
  facts["quoted_cxx"] = os::quote_for_shell(cxx);

  std::string name = compiler.cxx_driver.filename().string();
  boost::algorithm::replace_first(name, "clang++", "clang");
  boost::algorithm::replace_first(name, "g++", "gcc");
  const fs::path c_driver = compiler.cxx_driver.parent_path() / name;
  if (c_driver != compiler.cxx_driver && os::is_executable(c_driver))
    facts["working_cc"] = c_driver.string();
}

// Only trials tell whether any compiler of this machine would do.
Finding finding_about_host(const Machine& machine, const BuildSetting& setting,
                           const Toolkit& toolkit, Cause cause) {
  const Toolchain toolchain = toolchain_for(machine, setting.profile, toolkit);
  if (toolchain.host.has_none_that_works()) {
    Finding finding = no_host_finding(toolchain, cause.diagnostic->code);
    finding.cures.merge(cause.finding().cures.of(Repair::build_variables));
    return finding;
  }

  if (const Candidate* chosen = toolchain.host.chosen())
    add_working_host_facts(cause.facts, chosen->compiler);
  return finding_with_advice(cause, machine, setting.profile, {setting.command});
}

}  // namespace

void add_build_facts(Facts& facts, const Machine& machine, const BuildSetting& setting) {
  const Words& command = setting.command;
  const PythonEnvironment python = find_python(machine, command);
  add_repeat_facts(facts, BuildCommand::read(command, machine.state.working_folder),
                   machine.environment());
  add_python_facts(facts, python, machine.environment());
  add_loader_facts(facts, machine, setting, python);
  add_torch_facts(facts, machine, setting, python);
  add_gpu_facts(facts, setting.gpus);
  if (!setting.toolkit) return;

  add_architecture_lists(facts, setting, *setting.toolkit);
  add_other_toolkit_facts(facts, machine, *setting.toolkit);
}

BuildSetting setting_of(const Machine& machine, const FailedRound& round) {
  BuildSetting setting{.command = round.command, .has_called_nvcc = has_called_nvcc(round.journal)};
  try {
    setting.profile = load_profile(machine.state);
    const ToolkitQuestion question = toolkit_question(machine, setting.profile, round.command);
    setting.gpus = question.gpus;
    setting.toolkit = toolkit_of_round(machine, round, question.installed);
  } catch (const Failure&) {
    // Each compile reports a faulty profile or facade itself, and the log can speak without them.
    setting.profile = {};
  }
  return setting;
}

std::vector<Cause> causes_in_round(const Machine& machine, const FailedRound& round,
                                   const BuildSetting& setting) {
  return diagnose(round.seen, [&](Facts& facts) {
    add_journal_facts(facts, round.journal);
    add_profile_facts(facts, setting.profile, machine.environment());
    facts["windows"] = truth(os::is_windows);
    facts["no_toolkit"] = truth(!setting.toolkit);
    facts["no_nvcc_in_path"] = truth(nvccs_in_path(machine).empty());
    if (!setting.toolkit) return;

    // An nvcc that nvccw has not seen, as in a container, is known from the log alone.
    const Version logged = Version::parse(fact(facts, "cuda"));
    const bool is_unseen = holds(facts, Flag::by_nvcc) && !has_called_nvcc(round.journal) &&
                           !logged.empty() &&
                           logged.release() != setting.toolkit->version.release();
    if (is_unseen) return;

    add_toolkit_facts(facts, *setting.toolkit, machine.environment());
    add_name_facts(facts, machine, *setting.toolkit);
  });
}

Finding finding_for_build(const Machine& machine, const BuildSetting& setting, Cause cause) {
  cause.facts["live"] = truth(true);
  cause.facts["windows"] = truth(os::is_windows);
  cause.facts["no_toolkit"] = truth(!setting.toolkit);
  try {
    add_build_facts(cause.facts, machine, setting);
    if (cause.diagnostic->about_host && setting.toolkit)
      return finding_about_host(machine, setting, *setting.toolkit, cause);
    return finding_with_advice(cause, machine, setting.profile, {setting.command});
  } catch (const Failure& failure) {
    return failure.finding();
  }
}

}  // namespace nvccw
