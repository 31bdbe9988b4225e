#include "driver/speed/lean/lean_compile.hpp"

#include <fstream>
#include <limits>

#include "driver/base/finding.hpp"
#include "driver/command/quoting.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/relatives.hpp"
#include "driver/speed/caches/object_compile.hpp"
#include "driver/speed/lean/lean_table.hpp"
#include "driver/speed/lean/lean_text.hpp"
#include "driver/store/content_folders.hpp"

namespace nvccw {
namespace {

// A compiler that has none prints the bare name. `driver` has its own -B options.
fs::path cc1plus_of(os::Command driver) {
  driver.argv.push_back("-print-prog-name=" + std::string(lean_role_name));
  const os::Captured answer = os::capture(driver, std::chrono::seconds(60));
  const fs::path program(std::string(trim(answer.text)));
  return answer.status.ok() && program.has_parent_path() ? program : fs::path();
}

// gcc tells its steps its own name and options, in two variables.
fs::path real_cc1plus(const os::ProcessState& state) {
  const os::Environment& environment = state.environment;
  const Words options =
      texts_of(split_response_file(environment.get("COLLECT_GCC_OPTIONS")), &Token::text);

  Words argv{environment.get("COLLECT_GCC")};
  for (size_t i = 1; i < options.size(); ++i) {
    const fs::path in_folder = fs::path(options[i]) / std::string(lean_role_name);
    if (options[i - 1] == "-B" && !os::is_same_file(in_folder, state.self))
      append(argv, {"-B", options[i]});
  }

  const std::vector<fs::path> parents = os::ancestor_programs(1);
  fs::path program;
  if (!parents.empty()) program = cc1plus_of({parents.front(), argv, environment});
  if (program.empty() || os::is_same_file(program, state.self))
    throw Failure({.code = "internal-error", .summary = "gcc's own cc1plus was not found"});
  return program;
}

bool needs_whole_headers(const std::string& option) {
  return fits_any(option, lean_table().options_for_whole_headers) &&
         !has(lean_table().harmless_options, option);
}

// Empty for any other step of gcc's, and for one that writes to its standard output.
fs::path preprocessed_file(const Words& arguments) {
  if (!has(arguments, "-E") || std::ranges::any_of(arguments, needs_whole_headers)) return {};

  const auto option = std::ranges::find(arguments, "-o");
  if (option == arguments.end() || option + 1 == arguments.end()) return {};
  return *(option + 1);
}

}  // namespace

bool may_read_torch(const Invocation& invocation) {
  const std::vector<fs::path> inputs = invocation.inputs();
  if (invocation.phase() != Phase::object || inputs.size() != 1 || !is_plain_source(inputs.front()))
    return false;

  // A precompiled header must have all that any source may name. In C, a pragma changes macros only
  // where the preprocessor is no step of its own.
  const Argument* language = invocation.last("x");
  if (language == nullptr && inputs.front().extension() == ".c") return false;
  if (language != nullptr && language->value != "cu" && language->value != "c++") return false;

  return std::ranges::any_of(invocation.include_folders(), [](const fs::path& folder) {
    return os::is_file(folder / lean_table().sign);
  });
}

Words lean_options(const os::ProcessState& state, const Invocation& invocation,
                   const fs::path& compiler) {
  const bool is_nvcc = invocation.tool == Tool::nvcc;
  const auto option = [](const Argument& argument) { return argument.words.front(); };
  if (os::is_windows || std::ranges::any_of(invocation.arguments, needs_whole_headers, option))
    return {};
  if (!is_nvcc && cc1plus_of(os::command_for(compiler, {}, state.environment)).empty()) return {};

  const FolderContent content{.links = {{std::string(lean_role_name), lasting_self(state)}}};
  const std::string prefix =
      "-B" + publish_folder(state.environment, "hosts", "lean", content).string() + "/";

  // nvcc has the preprocessor run as a step of its own anyway.
  if (is_nvcc) return {for_host_compiler(prefix)};
  return {prefix, "-no-integrated-cpp"};
}

os::ExitStatus act_as_cc1plus(const os::ProcessState& state) {
  const Words arguments(state.arguments.begin() + 1, state.arguments.end());
  const fs::path note = state.environment.get(lean_note_variable);
  os::Command real = os::command_for(real_cc1plus(state), arguments, state.environment);

  // Collecting garbage is a tenth of gcc's time, and a lean text needs less memory without it than
  // the whole one with it.
  if (os::is_file(note)) append(real.argv, {"--param", "ggc-min-heapsize=1000000"});

  const fs::path output = preprocessed_file(arguments);
  if (output.empty()) os::replace_process(real);

  os::PassThrough messages;
  const os::ExitStatus status = os::run_attached(real, messages);
  if (!status.ok()) return status;

  const auto whole = os::read_file(output, std::numeric_limits<size_t>::max());
  const auto lean = whole ? lean_text(*whole) : std::nullopt;
  if (!lean) return status;

  // gcc has made this file in a shared folder, with rights that a new one would lack.
  std::ofstream stream(output.c_str(), std::ios::binary);
  stream << *lean << std::flush;
  if (!note.empty()) os::write_file(note, "");
  return {.code = stream ? 0 : 1};
}

}  // namespace nvccw
