#include "driver/diagnose/evidence/machine_facts.hpp"

#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/terminal.hpp"

namespace nvccw {

void add_python_facts(Facts& facts, const PythonEnvironment& python,
                      const os::Environment& environment) {
  const auto quoted = [](const fs::path& path) { return os::quote_for_shell(path.string()); };
  if (python.torch) {
    const fs::path headers = python.torch->folder / "include";
    facts.emplace("torch_include_path",
                  quoted(headers) + ":" +
                      list_with(headers / "torch/csrc/api/include", "CPATH", environment));
  }

  const std::vector<fs::path> folders{python.prefix / "bin", python.prefix / "Scripts",
                                      python.prefix};
  const fs::path interpreter = interpreter_of(python);
  if (interpreter.empty()) return;

  if (is_portable_without_headers(python)) facts["portable_python"] = python.prefix.string();

  const bool is_uvs = is_made_by_uv(python);
  if (is_uvs) facts["uv"] = truth(true);
  facts.emplace("pip", is_uvs ? "uv pip" : quoted(interpreter) + " -m pip");

  if (os::is_folder(python.prefix / "conda-meta"))
    facts.emplace("conda_prefix", quoted(python.prefix));
  if (const fs::path linker = python.prefix / "compiler_compat/ld"; os::path_exists(linker))
    facts.emplace("conda_linker", quoted(linker));
  if (const fs::path program = os::find_program(to_lower(fact(facts, "program")), folders);
      !program.empty() && !has(environment.folders("PATH"), program.parent_path())) {
    facts.emplace("program_place", program.parent_path().string());
    facts.emplace("program_folder", quoted(program.parent_path()));
  }
}

}  // namespace nvccw
