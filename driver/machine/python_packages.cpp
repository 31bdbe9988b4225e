#include "driver/machine/python_packages.hpp"

#include <charconv>

#include "config/knowledge/python_tables.hpp"
#include "driver/base/json.hpp"
#include "driver/machine/built/wheel.hpp"
#include "driver/machine/project_survey.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"

namespace nvccw {
namespace {

fs::path path_of_file_address(std::string_view address) {
  address.remove_prefix(std::string_view(os::is_windows ? "file:///" : "file://").size());

  std::string path;
  for (size_t at = 0; at < address.size(); ++at) {
    auto letter = static_cast<unsigned char>(address[at]);
    if (letter == '%' && at + 2 < address.size()) {
      std::from_chars(&address[at + 1], &address[at + 2] + 1, letter, 16);
      at += 2;
    }
    path += static_cast<char>(letter);
  }
  return path;
}

std::string text_beside_record(const PythonPackage& package, const char* name) {
  return os::read_file(package.record.parent_path() / name).value_or("");
}

}  // namespace

std::string package_in(std::string_view requirement) {
  const std::string name =
      to_lower(requirement.substr(0, requirement.find_first_of(" \t[<>=!~;@(")));
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains("-_.", std::string(1, static_cast<char>(letter)));
  };
  const auto is_file = [&](const char* suffix) { return name.ends_with(suffix); };
  if (starts_with_any(name, {"-", ".", "_"}) || !std::ranges::all_of(name, is_plain) ||
      std::ranges::any_of(std::array{".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2"}, is_file))
    return {};
  return join(split(name, "-_."), "-");
}

// A row is a path, a digest and a size, as CSV.
std::vector<fs::path> PythonPackage::files() const {
  std::vector<fs::path> paths;
  for (const auto& row : split_lines(os::read_file(record).value_or(""))) {
    const std::string_view path =
        row.starts_with('"') ? between(row, "\"", "\",") : between(row, "", ",");
    if (!path.empty()) paths.push_back(folder() / std::string(path));
  }
  return paths;
}

std::vector<fs::path> PythonPackage::libraries() const {
  std::vector<fs::path> paths = files();
  if (const PackageOrigin from = origin(); from.is_editable) {
    for (const auto& file : files_of_project(from.folder)) {
      if (!lies_in(file, from.folder / "build")) paths.push_back(file);
    }
  }
  std::erase_if(paths, [](const auto& path) { return !is_library_name(path.filename().string()); });
  return paths;
}

PackageOrigin PythonPackage::origin() const try {
  using Kind = PackageOrigin::Kind;
  const std::string text = text_beside_record(*this, "direct_url.json");
  if (text.empty()) return {Kind::index, {name + "==" + version.substr(0, version.find('+'))}};

  const Json json = Json::parse(text);
  std::string address = json.at("url");
  if (json.contains("dir_info") && address.starts_with("file:///")) {
    const fs::path source = path_of_file_address(address);
    const bool is_editable = json["dir_info"].value("editable", false);
    return {Kind::folder, is_editable ? Words{"-e", source.string()} : Words{source.string()},
            source, is_editable};
  }
  if (contains(address, ".whl")) return {Kind::wheel};

  if (json.contains("vcs_info")) {
    const Json& repository = json["vcs_info"];
    address = repository.value("vcs", "") + "+" + address + "@" + repository.value("commit_id", "");
  }
  if (json.contains("subdirectory")) address += "#subdirectory=" + json.value("subdirectory", "");
  return {Kind::sources, {name + " @ " + address}};
} catch (const Json::exception&) {
  return {PackageOrigin::Kind::wheel};
}

bool PythonPackage::can_be_built_for(const std::string& torch) const {
  std::string text = text_beside_record(*this, "METADATA");
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '('; });
  const Version pinned = Version::parse(between(text, "\nRequires-Dist:torch==", "\n"));

  const PackageOrigin from = origin();
  return (pinned.empty() || Version::parse(torch).starts_with(pinned)) &&
         !from.requirement.empty() && (from.folder.empty() || os::is_folder(from.folder));
}

bool PythonPackage::compiles_at_run_time() const {
  if (has(python_table().compile_at_run_time, name)) return true;

  const std::vector<fs::path> paths = files();
  const auto is_cuda_source = [](const fs::path& path) { return path.extension() == ".cu"; };
  const auto calls_torch_to_compile = [](const fs::path& path) {
    const std::string text = path.extension() == ".py" ? os::read_file(path).value_or("") : "";
    return contains(text, "cpp_extension") &&
           contains_any(text, {"cpp_extension.load", "import load", " load(", "_jit_compile"});
  };
  return libraries().empty() && std::ranges::any_of(paths, is_cuda_source) &&
         std::ranges::any_of(paths, calls_torch_to_compile);
}

// Its folder has a name such as flash_attn-2.8.dist-info. Some tools leave hyphens in the package's
// name, but no version has one.
PythonPackage package_at(const fs::path& record) {
  const std::string name = record.parent_path().stem().string();
  const size_t hyphen = name.rfind('-');
  if (hyphen == std::string::npos) return {.record = record};

  return {package_in(name.substr(0, hyphen)), name.substr(hyphen + 1), record};
}

std::vector<PythonPackage> all_packages_in(const std::vector<fs::path>& folders) {
  std::vector<PythonPackage> packages;
  for (const auto& folder : folders) {
    for (const auto& record : os::expand_pattern(folder / "*.dist-info/RECORD")) {
      if (!package_at(record).name.empty()) add_once(packages, package_at(record));
    }
  }
  return packages;
}

std::vector<PythonPackage> packages_in(const std::vector<fs::path>& folders) {
  std::vector<PythonPackage> packages = all_packages_in(folders);
  std::erase_if(packages, [](const PythonPackage& package) {
    return fits_any(package.name, python_table().parts_of_torch);
  });
  return packages;
}

bool has_package(const std::vector<fs::path>& folders, const std::string& name) {
  return std::ranges::count(all_packages_in(folders), name, &PythonPackage::name) > 0;
}

}  // namespace nvccw
