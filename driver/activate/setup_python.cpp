// Python runs each line of a .pth file that begins with "import". No package owns this one, so
// `uv sync` leaves it alone.
#include <fmt/format.h>

#include <boost/filesystem/operations.hpp>

#include "config/knowledge/knowledge.hpp"
#include "config/knowledge/package_tables.hpp"
#include "config/profile/load_profile.hpp"
#include "driver/activate/activation.hpp"
#include "driver/activate/deactivation.hpp"
#include "driver/activate/setup.hpp"
#include "driver/machine/toolkit_search.hpp"
#include "driver/machine/torch_settings.hpp"
#include "driver/os/files.hpp"
#include "driver/toolchain/toolchain.hpp"
#include "shims/facade.hpp"
#include "shims/overlay.hpp"
#include "shims/toolkit_view.hpp"

namespace nvccw {
namespace {

using Variables = std::map<std::string, std::string>;

fs::path start_file_of(const PythonEnvironment& python) {
  const fs::path folder = own_package_folder(python);
  return folder.empty() ? folder : folder / "nvccw.pth";
}

// In ASCII, since Python reads the file in the locale's encoding.
std::string python_bytes(std::string_view text) {
  std::string literal = "b'";
  for (const unsigned char byte : text) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '\\' && byte != '\'';
    literal += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return literal + "'";
}

std::string python_text(const std::string& text) {
  return "os.fsdecode(" + python_bytes(text) + ")";
}

std::string python_dictionary(const Variables& variables) {
  Words items;
  for (const auto& [name, value] : variables)
    items.push_back(fmt::format("'{}': {}", name, python_text(value)));
  return "{" + join(items, ", ") + "}";
}

std::string start_file_text(const Machine& machine, const PythonEnvironment& python,
                            const Profile& profile, const Toolkit& toolkit) {
  const os::Environment& environment = machine.environment();
  const Facade design = design_facade(machine, toolkit);
  const fs::path facade = design.publish(environment);
  const fs::path root = design.is_partial ? toolkit.root : facade;

  Variables values{{"CUDA_HOME", root.string()}, {"CUDA_PATH", root.string()}};
  if (design.is_partial) values["PYTORCH_NVCC"] = nvcc_in_view(facade).string();
  for (const auto& [name, value] : own_compiler_variables(machine, profile, toolkit, environment))
    values[name] = value.value_or("");
  if (torch_would_refuse_compiler(machine, toolkit)) values[torch_compiler_gate] = "1";

  // An IDE starts the interpreter without activating its environment, which has ninja.
  Variables last{{"PATH", interpreter_of(python).parent_path().string()}};
  Words libraries = profile.libraries;
  if (python.torch) append(libraries, channel_table().torch_libraries);
  const fs::path supplied = publish_libraries(
      environment, libraries_to_supply(machine, profile, toolkit, python, libraries));
  if (!supplied.empty()) {
    last["CPLUS_INCLUDE_PATH"] = (supplied / "include").string();
    last["LIBRARY_PATH"] = (supplied / "lib").string();
  }

  const fs::path known = os::find_program("nvcc", environment.folders("PATH")).parent_path();
  return fmt::format(
      "# Written by `nvccw setup python`, for {}. `nvccw setup python --undo` removes it.\n"
      "import os; nvccw = {{}}; exec({}, nvccw); nvccw['fill_in']({}, {}, {}, {}, {})\n",
      toolkit.name(), python_bytes(knowledge_text("python_start.py")),
      python_text(nvcc_in_view(facade).string()), python_text(known.string()),
      python_dictionary(values), python_text((facade / "bin").string()), python_dictionary(last));
}

Toolkit toolkit_for_python(const Machine& machine, const Profile& profile) {
  const Resolution resolution = resolve_toolkit(toolkit_question(machine, profile));
  if (resolution.toolkit) return *resolution.toolkit;

  Finding finding{.code = "no-toolkit", .summary = "no installed toolkit suits this Python"};
  if (resolution.conflict.empty()) finding.help = {{"install one without root", "nvccw fix"}};
  if (!resolution.conflict.empty()) finding.notes = {resolution.conflict};
  throw Failure(finding);
}

// A portable Python reads .pth files only where its own file of paths asks for them.
void require_site_module(const PythonEnvironment& python) {
  const fs::path paths = path_file_of_portable(python.prefix);
  const auto asks_for_it = [](const std::string& line) {
    return trim(line.substr(0, line.find('#'))) == "import site";
  };
  if (paths.empty() ||
      std::ranges::any_of(split_lines(os::read_file(paths).value_or("")), asks_for_it))
    return;

  throw Failure({.code = "setup-failed",
                 .summary = "this portable Python would not read nvccw.pth",
                 .help = {{"add the line `import site` to " + paths.string()}}});
}

}  // namespace

bool is_set_up(const PythonEnvironment& python) { return os::is_file(start_file_of(python)); }

std::string setup_python_with(const Machine& machine, const PythonEnvironment& python,
                              const Profile& profile, const Toolkit& toolkit) {
  const fs::path file = start_file_of(python);
  const std::string text = start_file_text(machine, python, profile, toolkit);
  if (file.empty() || os::read_file(file) == text) return {};

  require_site_module(python);
  write_or_fail(file, text);
  std::string report = fmt::format("This environment's Python now finds {}, through {}\n",
                                   toolkit.name(), file.string());
  if (!machine.environment().get("CUDA_HOME").empty())
    report += "That holds only where CUDA_HOME is not set, and here it is.\n";
  if (os::is_windows && python.torch)
    report += "PyTorch also runs cl itself, so it still needs a developer prompt or `nvccw run`.\n";
  return report;
}

std::string setup_python(const Machine& activated, SetupAction action) {
  const os::ProcessState state = deactivated(activated.state);
  const Machine machine(state);
  const PythonEnvironment python = find_python(machine);
  const fs::path file = start_file_of(python);
  if (file.empty()) {
    throw Failure({.code = "usage",
                   .summary = "no Python environment was found",
                   .help = {{"activate the one that is meant, and run this again"}}});
  }

  if (action == SetupAction::undo)
    return os::is_file(file) && fs::remove(file) ? "Removed " + file.string() + "\n" : "";

  const Profile profile = load_profile(state);
  const Toolkit toolkit = toolkit_for_python(machine, profile);
  if (action == SetupAction::print) return start_file_text(machine, python, profile, toolkit);
  return setup_python_with(machine, python, profile, toolkit);
}

}  // namespace nvccw
