#include "driver/machine/python.hpp"

#include <algorithm>

#include "driver/machine/places.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/process.hpp"

namespace nvccw {
namespace {

bool is_python_tool(const fs::path& program) {
  const std::string name = to_lower(program.stem().string());
  const std::string plain = name.substr(0, name.find_first_of("0123456789"));
  return has(Words{"python", "pip", "uv", "pytest", "poetry", "pdm", "hatch"}, plain);
}

// Links are not resolved: a virtual environment's interpreter is a link to its base's.
fs::path prefix_of(const fs::path& program) {
  const fs::path folder = program.parent_path();
  const bool is_prefix = os::is_folder(folder / "Lib") || !path_file_of_portable(folder).empty();
  return is_prefix ? folder : folder.parent_path();
}

// Nobody has activated it, so it counts only where it is this user's own, and this project's.
fs::path nearest_venv(const fs::path& start, const fs::path& home) {
  for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
    fs::path venv = folder / ".venv";
    if (os::is_file(venv / "pyvenv.cfg")) {
      const bool is_foreign = os::belongs_to_another_user(venv) ||
                              os::belongs_to_another_user(venv / "pyvenv.cfg") ||
                              os::is_world_writable(venv);
      return is_foreign ? fs::path() : venv;
    }
    if (os::is_folder(folder / ".git") || os::is_same_file(folder, home)) break;
  }
  return {};
}

// ComfyUI's lies beside its checkout, and is never in PATH.
fs::path nearest_portable(const fs::path& start) {
  for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
    fs::path prefix = folder / "python_embeded";
    if (path_file_of_portable(prefix).empty()) continue;
    return os::belongs_to_another_user(prefix) || os::is_world_writable(prefix) ? fs::path()
                                                                                : prefix;
  }
  return {};
}

// The value of pip's and uv's --python, which uv also reads as -p and from a variable.
fs::path named_interpreter(const Words& command, bool is_uv, const os::Environment& environment) {
  for (size_t i = 1; i < command.size(); ++i) {
    if (command[i].starts_with("--python=")) return command[i].substr(9);
    if (command[i - 1] == "--python" || (is_uv && command[i - 1] == "-p")) return command[i];
  }
  return is_uv ? environment.get("UV_PYTHON") : "";
}

// uv's projects ignore the active environment, and a relative name starts from the project's root.
fs::path environment_of_uv_project(const Machine& machine, const fs::path& venv) {
  const fs::path named = machine.environment().get("UV_PROJECT_ENVIRONMENT");
  if (named.empty()) return venv;

  const fs::path& here = machine.state.working_folder;
  fs::path root = here;
  while (root.has_relative_path() && !os::is_file(root / "pyproject.toml"))
    root = root.parent_path();
  return ((root.has_relative_path() ? root : here) / named).lexically_normal();
}

// Nothing where uv would take the active environment. It counts conda's base as the system's
// Python.
fs::path environment_of_uv(const Machine& machine, const Words& command, const fs::path& venv) {
  const os::Environment& environment = machine.environment();
  const bool has_active_venv = !environment.get("VIRTUAL_ENV").empty();
  if (!has(command, "pip")) {
    if (has_active_venv && has(command, "--active")) return {};
    return environment_of_uv_project(machine, venv);
  }

  const bool has_active_conda =
      !environment.get("CONDA_PREFIX").empty() && environment.get("CONDA_DEFAULT_ENV") != "base";
  return has_active_venv || has_active_conda ? fs::path() : venv;
}

fs::path prefix_for(const Machine& machine, const Words& command) {
  const os::Environment& environment = machine.environment();
  const fs::path& here = machine.state.working_folder;
  const bool is_uv = !command.empty() && fs::path(command.front()).stem() == "uv";

  // For a project, that interpreter is only the base of its environment.
  const bool is_of_project =
      is_uv && !has(command, "pip") && (has(command, "sync") || has(command, "add"));
  if (const fs::path given = named_interpreter(command, is_uv, environment);
      !given.empty() && !is_of_project && os::path_exists(here / given)) {
    const fs::path named = (here / given).lexically_normal();
    return os::is_folder(named) ? named : prefix_of(named);
  }

  // uv is no part of the environment that it works on.
  fs::path project = nearest_venv(here, os::home_folder(environment));
  if (is_uv) {
    if (fs::path uvs = environment_of_uv(machine, command, project); !uvs.empty()) return uvs;
  } else if (!command.empty()) {
    const fs::path program =
        (here / os::find_command(command.front(), environment)).lexically_normal();
    const bool is_in_environment = os::is_file(prefix_of(program) / "pyvenv.cfg");
    if (os::is_executable(program) && (is_python_tool(program) || is_in_environment))
      return prefix_of(program);
  }

  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (fs::path active = environment.get(variable); active.is_absolute()) return active;
  }
  if (!project.empty()) return project;

  // These commands speak of the folder. A build or a compile in it may be any Python's.
  const Words& own = machine.state.arguments;
  if (command.empty() && own.size() > 1 && has(Words{"doctor", "fix", "list", "setup"}, own[1])) {
    if (fs::path portable = nearest_portable(here); !portable.empty()) return portable;
  }

  // Windows has a python3.exe of its own, which only opens the Store.
  for (const auto& name : os::is_windows ? Words{"python"} : Words{"python3", "python"}) {
    if (const fs::path program = os::find_program(name, path_folders(machine)); !program.empty())
      return prefix_of(program);
  }
  return {};
}

// The prefix of the Python that a virtual environment was made from, where it shares its packages.
fs::path shared_base_of(const fs::path& prefix) {
  std::map<std::string, std::string> settings;
  for (const auto& line : split_lines(os::read_file(prefix / "pyvenv.cfg").value_or(""))) {
    if (const size_t sign = line.find('='); sign != std::string::npos)
      settings[to_lower(trim(line.substr(0, sign)))] = trim(line.substr(sign + 1));
  }

  const fs::path programs = settings["home"];
  if (to_lower(settings["include-system-site-packages"]) != "true" || !programs.is_absolute())
    return {};
  return prefix_of(programs / "python");
}

std::vector<fs::path> package_folders_of(const fs::path& prefix, const Machine& machine) {
  // A portable Python reads no variable, and so sees no isolated environment of pip's either.
  if (!path_file_of_portable(prefix).empty())
    return os::expand_pattern(prefix / "Lib/site-packages");

  std::vector<fs::path> folders = machine.environment().folders("PYTHONPATH");
  const auto add_under = [&](const fs::path& root) {
    for (const char* below : {"lib/python*/*-packages", "Lib/site-packages"}) {
      for (const auto& folder : os::expand_pattern(root / below)) add_once(folders, folder);
    }
  };

  // pip's isolated environment is a prefix of its own, whose bin it puts in PATH.
  for (const auto& folder : path_folders(machine)) {
    if (contains(folder.generic_string(), "/pip-build-env-")) add_under(folder.parent_path());
  }

  if (prefix.empty()) return folders;

  const fs::path home = os::home_folder(machine.environment());
  for (const fs::path& root : {prefix, shared_base_of(prefix)}) {
    if (root == "/usr" && !home.empty()) add_under(home / ".local");
    if (root == "/usr") add_under("/usr/local");
    if (!root.empty()) add_under(root);
  }
  return folders;
}

// version.py has lines such as: cuda: Optional[str] = '12.8'
std::string quoted_value(const std::string& text, const std::string& name) {
  for (const auto& line : split_lines(text)) {
    const Words words = split(line, " :=");
    if (!words.empty() && words.front() == name) return std::string(between(line, "'", "'"));
  }
  return {};
}

std::optional<Torch> read_torch(const fs::path& folder) {
  const auto text = os::read_file(folder / "version.py");
  if (!text) return {};

  Torch torch{folder, quoted_value(*text, "__version__"),
              Version::parse(quoted_value(*text, "cuda"))};
  const std::string settings =
      os::read_file(folder / "share/cmake/Torch/TorchConfig.cmake").value_or("");
  if (contains(settings, "_GLIBCXX_USE_CXX11_ABI=0")) torch.abi = StringAbi::old_libstdcxx;
  return torch;
}

}  // namespace

PythonEnvironment find_python(const Machine& machine, const Words& command) {
  PythonEnvironment python{.prefix = prefix_for(machine, command)};
  python.package_folders = package_folders_of(python.prefix, machine);

  for (const auto& folder : python.package_folders) {
    if (!python.torch) python.torch = read_torch(folder / "torch");
  }
  return python;
}

fs::path interpreter_of(const PythonEnvironment& python) {
  if (python.prefix.empty()) return {};
  return os::find_program(os::is_windows ? "python" : "python3",
                          {python.prefix / "bin", python.prefix / "Scripts", python.prefix});
}

fs::path own_package_folder(const PythonEnvironment& python) {
  for (const auto& folder : python.package_folders) {
    if (lies_in(folder, python.prefix) && folder.filename().string().ends_with("-packages"))
      return folder;
  }
  return {};
}

bool is_made_by_uv(const PythonEnvironment& python) {
  return contains(os::read_file(python.prefix / "pyvenv.cfg").value_or(""), "\nuv = ");
}

fs::path path_file_of_portable(const fs::path& prefix) {
  if (!os::is_windows || prefix.empty() || !os::is_file(prefix / "python.exe")) return {};
  const std::vector<fs::path> files = os::expand_pattern(prefix / "python*._pth");
  return files.empty() ? fs::path() : files.front();
}

// Include alone says nothing, since pip puts the headers of packages there.
bool is_portable_without_headers(const PythonEnvironment& python) {
  const fs::path& prefix = python.prefix;
  return !path_file_of_portable(prefix).empty() &&
         (!os::is_file(prefix / "Include/Python.h") ||
          os::expand_pattern(prefix / "libs/python3*.lib").empty());
}

bool runs_in(const PythonEnvironment& python, const Machine& machine, const Words& command) {
  if (command.empty()) return false;

  // conda and the system keep CMake and compilers beside Python, and those are not its programs.
  const fs::path program = os::find_command(command.front(), machine.environment());
  const bool is_in_prefix =
      prefix_of(machine.state.working_folder / program).lexically_normal() == python.prefix;
  if (is_in_prefix && contains(os::read_file(program, 200).value_or(""), "python") &&
      !has(Words{"cmake", "ninja", "meson"}, program.stem().string()))
    return true;

  // Also inside the line that a shell is given.
  return std::ranges::any_of(command, [](const std::string& word) {
    return std::ranges::any_of(split(word, " \t\n;&|("), [](const std::string& part) {
      return is_python_tool(part) && !part.starts_with('-');
    });
  });
}

// torch.cuda.get_arch_list() splits this text of the library: "sm_70 sm_75 compute_75".
Words torch_architectures(const Machine& machine, const Torch& torch) {
  return machine.cache.remember("torch-architectures", {torch.folder.string()}, [&] {
    const auto is_list = [](std::string_view after) {
      const size_t space = after.find(' ');
      return space >= 2 && space <= 4 && is_digits(after.substr(0, 2)) &&
             starts_with_any(after.substr(space + 1), {"sm_", "compute_"});
    };

    for (const char* name : {"libtorch_python.so", "torch_python.dll"}) {
      const auto rest = os::search_file(torch.folder / "lib" / name, "sm_", 200, is_list);
      if (rest) return split("sm_" + rest->substr(0, rest->find('\0')), " ");
    }
    return Words{};
  });
}

}  // namespace nvccw
