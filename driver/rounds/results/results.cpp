#include "driver/rounds/results/results.hpp"

#include "driver/diagnose/evidence/verdicts.hpp"

namespace nvccw {
namespace {

bool is_object(const fs::path& file) {
  return has(Words{".o", ".obj", ".a", ".lib"}, file.extension().string());
}

// A cubin or PTX is for the one GPU that its command names.
bool is_for_one_gpu(const fs::path& file) {
  return has(Words{".cubin", ".ptx"}, file.extension().string());
}

void shorten_names(std::vector<FileVerdict>& files, const fs::path& folder) {
  for (FileVerdict& file : files) {
    if (lies_in(file.name, folder))
      file.name = fs::path(file.name).lexically_relative(folder).string();
  }
}

bool has_come_from_sources(const PythonPackage& package, const std::vector<ProjectSurvey>& built) {
  using Kind = PackageOrigin::Kind;
  const Kind kind = package.origin().kind;
  if (kind != Kind::index) return kind != Kind::wheel;
  return std::ranges::count(built, package.name, &ProjectSurvey::package) > 0;
}

// Objects count only where nothing that is linked has GPU code.
std::vector<FileVerdict> verdicts_on_made(const std::set<fs::path>& made, Inspector& inspector) {
  std::vector<fs::path> objects;
  std::vector<fs::path> others;
  for (const auto& file : made) {
    if (!is_for_one_gpu(file)) (is_object(file) ? objects : others).push_back(file);
  }

  std::vector<FileVerdict> files = inspector.inspect_each(others, Interest::cuda);
  if (!has_gpu_code(files)) append(files, inspector.inspect_each(objects, Interest::cuda));
  return files;
}

// A project may have files for other GPUs alone, so one file that runs here is enough.
std::optional<Finding> lack_of_gpu_code(const std::vector<FileVerdict>& files,
                                        const GpuFacts& gpus) {
  std::optional<Finding> first;
  for (const FileVerdict& file : files) {
    if (file.coverage.empty()) continue;
    const auto finding = gpu_code_finding(file, gpus);
    if (!finding) return {};
    if (!first) first = finding;
  }
  return first;
}

// A library that is no Python module may get its symbols from the program that loads it.
std::optional<Finding> fault_of_built_file(const FileVerdict& file, const GpuFacts& gpus) {
  const bool uses_torch = file.loading && file.loading->uses_torch;
  if (auto finding = cuda_library_finding(file); finding && !uses_torch) {
    // Windows has no run paths, and finds a DLL through the PATH of each start.
    if (!os::is_windows) finding->cures = {{Repair::run_path}};
    return finding;
  }
  if (file.loading && file.loading->is_python_module) {
    if (auto finding = symbol_finding(file)) return finding;
  }
  return driver_finding(file, gpus);
}

std::optional<Finding> fault_of_built_files(const std::vector<FileVerdict>& files,
                                            const GpuFacts& gpus) {
  for (const FileVerdict& file : files) {
    if (auto finding = fault_of_built_file(file, gpus)) return finding;
  }
  return lack_of_gpu_code(files, gpus);
}

std::optional<Finding> other_torch_of(const PackageVerdict& installed, const Torch& torch,
                                      const std::string& earlier_torch) {
  const PythonPackage& package = installed.package;
  const auto is_extension = [](const FileVerdict& file) {
    return file.loading && file.loading->uses_torch;
  };
  const auto works = [&](const FileVerdict& file) {
    return is_extension(file) && !other_torch_finding(file, torch);
  };
  std::optional<Finding> finding = other_torch_finding(package, installed.files, torch);

  // pip builds each wheel first, and may then install another torch for one of them.
  const bool is_outdated =
      installed.is_built_here && !earlier_torch.empty() && earlier_torch != torch.version;
  if (!finding && is_outdated && std::ranges::any_of(installed.files, is_extension)) {
    finding = {.code = "torch-abi-mismatch",
               .summary = package.name + " was built before torch " + torch.version + " came",
               .help = {{"build it again"}}};
  }

  // A wheel that works in part may never load the rest.
  const bool is_certain = installed.is_built_here || std::ranges::none_of(installed.files, works);
  if (finding && is_certain && installed.is_new && !torch.cuda.empty() &&
      package.can_be_built_for(torch.version))
    finding->cures = {{Repair::active_torch}, {Repair::from_source, package.name}};
  return finding;
}

std::optional<Finding> fault_of_package(const PackageVerdict& installed, const GpuFacts& gpus,
                                        const std::optional<Torch>& torch,
                                        const std::string& earlier_torch) {
  if (auto finding = torch ? other_torch_of(installed, *torch, earlier_torch) : std::nullopt)
    return finding;
  if (!installed.is_new) return {};
  for (const FileVerdict& file : installed.files) {
    if (torch || !file.loading ||
        !std::ranges::any_of(file.loading->missing_libraries, is_torch_library))
      continue;
    return Finding{
        .code = "torch-not-loaded",
        .summary = installed.package.name + " needs torch, and this environment has none",
        .help = {{"install the torch that it was built for"}}};
  }
  if (installed.is_built_here) return fault_of_built_files(installed.files, gpus);

  auto finding = lack_of_gpu_code(installed.files, gpus);
  if (!finding) return {};
  finding->cures.clear();
  finding->help = {{"take a later wheel, or build it from source with --no-binary"}};
  return finding;
}

}  // namespace

std::vector<FileVerdict> Results::built_here() const {
  std::vector<FileVerdict> all;
  for (const PackageVerdict& installed : packages) {
    if (installed.is_built_here) append(all, installed.files);
  }
  if (all.empty()) all = files;
  return all;
}

Results read_results(const Machine& machine, const PythonInstaller& installer, const Round& round,
                     const std::set<fs::path>& made, os::Moment began) {
  const PythonEnvironment& python = installer.python();
  const bool is_pythons = !round.surveys.empty() || runs_in(python, machine, round.command);
  Inspector inspector(machine, python);

  Results results{.files = verdicts_on_made(made, inspector)};
  shorten_names(results.files, os::real_path(machine.state.working_folder));

  for (const PythonPackage& package :
       packages_in(is_pythons ? installer.package_folders() : std::vector<fs::path>{})) {
    const bool is_new = os::stamp_of(package.record).value_or(os::FileStamp{}).may_be_since(began);
    if (!is_new && !installer.names(package)) continue;

    const bool is_built_here = is_new && has_come_from_sources(package, round.surveys);
    const Interest interest = is_built_here ? Interest::cuda : Interest::torch;
    results.packages.push_back(
        {package, is_new, is_built_here, inspector.inspect_each(package.libraries(), interest)});
    shorten_names(results.packages.back().files, package.folder());
  }

  if (!results.files.empty() || !results.packages.empty()) results.gpus = inspector.gpus();
  return results;
}

std::vector<Flaw> flaws_in(const Results& results, const PythonEnvironment& python,
                           const std::string& earlier_torch) {
  std::vector<Flaw> flaws;
  bool has_installed_code = false;
  for (const PackageVerdict& installed : results.packages) {
    if (auto finding = fault_of_package(installed, results.gpus, python.torch, earlier_torch))
      flaws.push_back({*finding, {installed.package}});
    if (installed.is_built_here && !installed.files.empty()) has_installed_code = true;
  }

  // An installer has copied its files, and their first place says nothing of how they load.
  if (has_installed_code) return flaws;
  if (auto finding = fault_of_built_files(results.files, results.gpus)) flaws.push_back({*finding});
  return flaws;
}

}  // namespace nvccw
