#include <fmt/format.h>

#include "config/knowledge/python_tables.hpp"
#include "driver/rounds/own_toolkits.hpp"
#include "driver/rounds/results/results.hpp"
#include "driver/toolchain/toolchain.hpp"

namespace nvccw {
namespace {

// Of one word such as -DWITH_CUDA:BOOL=ON, USE_CUDA=0 or --without-cuda, in lower case.
CudaChoice choice_in(const std::string& word) {
  const ProjectSigns& signs = project_signs();
  if (word == "cuda_visible_devices=" || word == "cuda_visible_devices=-1") return CudaChoice::off;

  const Words sides = split(word, "=");
  if (sides.empty() || (sides.size() == 1 && !word.starts_with("--"))) return CudaChoice::open;
  const std::string value = sides.size() == 1 ? "yes" : sides.back();
  const bool is_on = value == "enabled" || parse_boolean(value) == true;
  if (!is_on && value != "disabled" && parse_boolean(value) != false) return CudaChoice::open;

  std::string name = sides[sides.size() == 1 ? 0 : sides.size() - 2];
  name = name.substr(name.starts_with("-d") ? 2 : 0);
  const Words parts = split(name.substr(0, name.find(':')), "-_.");
  if (parts.empty() || has(signs.unrelated_variables, name)) return CudaChoice::open;
  if (contains_any(join(parts, "_"), signs.cpu_settings))
    return is_on ? CudaChoice::off : CudaChoice::open;

  // CUDA_FAST_MATH=OFF leaves CUDA on, and SKIP_CUDA_BUILD=1 does not.
  const auto has_one_of = [&](const Words& words) {
    return std::ranges::find_first_of(parts, words) != parts.end();
  };
  if (has_one_of(signs.negations))
    return is_on && has_one_of(signs.setting_subjects) ? CudaChoice::off : CudaChoice::open;

  const auto last = std::ranges::find_if(
      parts.rbegin(), parts.rend(),
      [&](const std::string& part) { return !has(signs.setting_endings, part); });
  if (last == parts.rend() || !has(signs.setting_subjects, *last)) return CudaChoice::open;
  if (!is_on) return CudaChoice::off;
  return contains(word, "-") || name == "cuda" || has_one_of(signs.affirmations) ? CudaChoice::on
                                                                                 : CudaChoice::open;
}

bool shows_vain_search(const std::string& transcript) {
  const ProjectSigns& signs = project_signs();
  return std::ranges::any_of(split_lines(to_lower(transcript)), [&](const std::string& line) {
    return contains_any(line, signs.search_subjects) && contains_any(line, signs.search_failures);
  });
}

// With an empty $(NVCC) a recipe begins with a dash, which tells make to ignore its failure.
bool has_ignored_missing_nvcc(const std::string& transcript) {
  return contains(transcript, "Error 127 (ignored)") && contains_any(transcript, {".cu ", ".cu\n"});
}

// Where its files do not name it, it is any package that has come from an archive or a repository.
bool may_be_of(const ProjectSurvey& project, const PackageVerdict& installed) {
  const PackageOrigin origin = installed.package.origin();
  if (!installed.is_new) return false;
  if (origin.kind == PackageOrigin::Kind::folder)
    return os::is_same_file(origin.folder, project.folder);
  if (!project.package.empty()) return project.package == installed.package.name;
  return origin.kind == PackageOrigin::Kind::sources;
}

class CudaSearch {
 public:
  CudaSearch(const Machine& machine, const RoundPlan& plan, const Round& round,
             const Results& results)
      : machine_(machine), plan_(plan), round_(round), results_(results) {}

  [[nodiscard]] std::optional<Flaw> in_packages() const {
    const auto torch = find_python(machine_, plan_.command.words).torch;
    if (torch && torch->cuda.empty()) return {};

    std::vector<ProjectSurvey> projects = round_.surveys;
    if (projects.empty() && plan_.command.has(Trait::python) && !round_.made.empty())
      projects.push_back(survey_project(plan_.command.source_folder));

    std::optional<Flaw> flaw;
    for (const ProjectSurvey& project : projects) {
      const bool lacked_toolkit = project.looks_for_toolkit && lacks_toolkit();
      const bool lacked_gpu = project.looks_for_gpu && find_gpus(machine_).gpus.empty();
      if (!project.has_cuda_sources || has_compiled_cuda_in(project.folder) ||
          (!project.has_gpu_switch && !lacked_toolkit && !lacked_gpu))
        continue;

      const auto packages = packages_without_code(project);
      if (!packages) continue;
      if (!flaw)
        flaw = {.finding = package_finding(project, *packages, lacked_toolkit), .is_certain = true};

      Cures& cures = flaw->finding.cures;
      if (project.has_gpu_switch) cures.add({Repair::cuda_wanted});
      if (lacks_toolkit() && (project.has_gpu_switch || !lacked_gpu))
        cures.add({Repair::other_toolkit});
      append(flaw->packages, *packages);

      // mmcv and others leave out all extensions, with no error, where they cannot import torch.
      if (cures.empty() || !project.imports_torch || packages->empty()) continue;
      cures.add({Repair::active_torch});
      if (!torch) cures.add({Repair::torch_first});
    }
    return flaw;
  }

  [[nodiscard]] std::optional<Flaw> in_build() const {
    const BuildCommand& command = plan_.command;
    const std::string& transcript = round_.transcript;
    const bool is_build = command.is_known || round_.has_compiled;
    if (!is_build || command.builds_elsewhere || command.has(Trait::compiler) ||
        has_called_nvcc(round_.journal) || has_gpu_code(results_.built_here()) ||
        !contains_any(to_lower(transcript), project_signs().search_subjects))
      return {};

    const bool has_searched = shows_vain_search(transcript) || has_ignored_missing_nvcc(transcript);
    if (!has_searched && (!command.is_known || !lacks_toolkit())) return {};
    if (!survey_project(command.source_folder).has_cuda_sources) return {};

    Flaw flaw{{.code = "built-without-cuda",
               .summary = "the project has CUDA sources, and the build found no nvcc for them"}};
    if (plan_.chooses_toolkit())
      flaw.finding.summary = "the project has CUDA sources, and the build has not used the toolkit";
    if (!plan_.chooses_toolkit()) flaw.finding.help = help_by_toolkit();
    flaw.offers_next_round = !flaw.finding.help.empty();
    if (!has_searched) return flaw.offers_next_round ? std::optional(flaw) : std::nullopt;

    flaw.finding.cures = {{Repair::other_toolkit}};
    flaw.is_certain = true;
    return flaw;
  }

 private:
  [[nodiscard]] bool lacks_toolkit() const {
    return !plan_.chooses_toolkit() && own_toolkits(machine_, plan_.command).empty();
  }

  [[nodiscard]] bool has_compiled_cuda_in(const fs::path& folder) const {
    return std::ranges::any_of(round_.journal, [&](const JournalEntry& entry) {
      return entry.compiles_cuda && !entry.is_probe &&
             lies_in((entry.folder / entry.source).lexically_normal(), folder);
    });
  }

  // Nothing where the project has its GPU code after all, or has left nothing to judge by.
  [[nodiscard]] std::optional<std::vector<PythonPackage>> packages_without_code(
      const ProjectSurvey& project) const {
    std::vector<PythonPackage> packages;
    for (const PackageVerdict& installed : results_.packages) {
      if (!may_be_of(project, installed)) continue;
      if (has_gpu_code(installed.files)) return {};
      if (!installed.package.compiles_at_run_time()) packages.push_back(installed.package);
    }

    const auto is_its = [&](const fs::path& file) { return lies_in(file, project.folder); };
    const bool has_left_files = std::ranges::any_of(round_.made, is_its);
    if (packages.empty() && (!has_left_files || has_gpu_code(results_.files))) return {};
    return packages;
  }

  static Finding package_finding(const ProjectSurvey& project,
                                 const std::vector<PythonPackage>& packages, bool lacked_toolkit) {
    const std::string name = packages.empty() ? "the project" : packages.front().name;
    Finding finding{.code = "built-without-cuda",
                    .summary = name + " has CUDA sources, and was built without them"};
    if (lacked_toolkit)
      finding.notes.emplace_back("its setup.py looks for a toolkit, and found none");
    if (project.looks_for_gpu) finding.notes.emplace_back("its setup.py looks for a GPU");
    finding.help = {
        {"build it where it sees a GPU and a toolkit, or see its instructions for a switch"}};
    return finding;
  }

  [[nodiscard]] Helps help_by_toolkit() const {
    const Words& words = plan_.command.words;
    const Resolution best = resolve_toolkit(toolkit_question(machine_, plan_.profile, words));
    if (!best.conflict.empty()) return {};

    const Version release = best.toolkit ? best.toolkit->version.release() : best.to_install;
    return {
        {(best.toolkit ? "to build with CUDA " : "to install and use CUDA ") + release.text(),
         fmt::format("nvccw run --yes --toolkit {} -- {}", release.text(), plan_.command.text())}};
  }

  const Machine& machine_;
  const RoundPlan& plan_;
  const Round& round_;
  const Results& results_;
};

}  // namespace

CudaChoice cuda_choice(const Words& command, const os::Environment& environment) {
  CudaChoice choice = CudaChoice::open;
  for (const Words* texts : {&command, &environment.entries()}) {
    for (const auto& word : split(to_lower(join(*texts, " ")), " \t\n;&|'\""))
      choice = std::max(choice, choice_in(word));
  }
  return choice;
}

std::optional<Flaw> missing_cuda(const Machine& machine, const RoundPlan& plan, const Round& round,
                                 const Results& results) {
  if (std::ranges::any_of(round.journal, &JournalEntry::is_refused)) return {};

  const CudaSearch search(machine, plan, round, results);
  std::optional<Flaw> flaw = search.in_packages();
  if (!flaw) flaw = search.in_build();
  if (!flaw) return {};

  const CudaChoice choice = cuda_choice(plan.command.words, machine.environment());
  if (choice == CudaChoice::off) return {};
  flaw->is_asked_for =
      flaw->is_certain && (choice == CudaChoice::on || !plan.profile.add_arch.empty());
  return flaw;
}

}  // namespace nvccw
