#include "driver/speed/lean/lean_compile.hpp"

#include <fstream>
#include <limits>
#include <map>

#include "driver/base/finding.hpp"
#include "driver/command/quoting.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/relatives.hpp"
#include "driver/speed/caches/object_compile.hpp"
#include "driver/speed/lean/lean_table.hpp"
#include "driver/speed/lean/lean_text.hpp"
#include "driver/store/content_folders.hpp"

namespace nvccw {
namespace {

// The name of the role's folder tells it whose compile this is.
constexpr const char* label_for_nvcc = "lean-nvcc";
constexpr const char* label_for_gcc = "lean-gcc";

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

// The place of the output file among cc1plus's arguments, or their count where it has none.
size_t place_of_output(const Words& argv) {
  const auto option = std::ranges::find(argv, "-o");
  return std::min(static_cast<size_t>(option - argv.begin()) + 1, argv.size());
}

// A precompiled header need not have what its header has now.
std::optional<std::string> lean_text_of(const fs::path& file) {
  const auto whole = os::read_file(file, std::numeric_limits<size_t>::max());
  if (!whole || contains(*whole, "#pragma GCC pch_preprocess")) return {};
  return lean_text(*whole);
}

// Collecting garbage is a tenth of gcc's time, and a lean text needs less memory without it than
// the whole one with it.
void spare_garbage_collection(os::Command& cc1plus) {
  append(cc1plus.argv, {"--param", "ggc-min-heapsize=1000000"});
}

// nvcc has the preprocessor run as a step of its own.
os::ExitStatus run_step_of_nvcc(os::Command cc1plus, const fs::path& note) {
  if (os::is_file(note)) spare_garbage_collection(cc1plus);
  if (!has(cc1plus.argv, "-E")) os::replace_process(cc1plus);

  os::PassThrough messages;
  const os::ExitStatus status = os::run_attached(cc1plus, messages);
  const fs::path output = cc1plus.argv[place_of_output(cc1plus.argv)];
  const auto lean = status.ok() ? lean_text_of(output) : std::nullopt;
  if (!lean) return status;

  // gcc has made this file in a shared folder, with rights that a new one would lack.
  std::ofstream stream(output.c_str(), std::ios::binary);
  stream << *lean << std::flush;
  if (!note.empty()) os::write_file(note, "");
  return {.code = stream ? 0 : 1};
}

// The preprocessor's messages would come twice if the compile went on whole.
class HeldMessages : public os::OutputWatcher {
 public:
  bool take(os::Stream stream, std::string_view bytes) override {
    held_[stream] += bytes;
    return true;
  }

  void show() const {
    for (const auto& [stream, bytes] : held_) os::write_bytes(stream, bytes);
  }

 private:
  std::map<os::Stream, std::string> held_;
};

// cc1plus lies in a folder that is named after gcc's version.
bool may_split(const os::Command& cc1plus) {
  const std::string version = cc1plus.program.parent_path().filename().string();
  if (leading_integer(version).value_or(0) < lean_table().oldest_gcc_to_split) return false;

  // The preprocessor may run twice, and a pipe serves only once.
  const auto is_stream = [](const std::string& word) { return os::is_stream(word); };
  return !has(cc1plus.argv, "-E") && !has(cc1plus.argv, "-fpreprocessed") &&
         std::ranges::none_of(cc1plus.argv, is_stream);
}

// The first line of a preprocessed text names its source. An option such as -MT may name it too.
std::vector<size_t> places_of_source(const Words& argv, std::string_view text) {
  std::vector<size_t> places;
  for (size_t i = 1; i < argv.size(); ++i) {
    if (argv[i - 1] != "-dumpbase" && text.starts_with("# 0 \"" + argv[i] + "\"\n"))
      places.push_back(i);
  }
  return places;
}

// Makes `cc1plus` read a lean copy of `preprocessed`.
bool change_to_lean_source(os::Command& cc1plus, const fs::path& preprocessed) {
  const auto lean = lean_text_of(preprocessed);
  if (!lean) return false;

  const std::vector<size_t> places = places_of_source(cc1plus.argv, *lean);
  if (places.size() != 1 || !os::write_file(preprocessed, *lean)) return false;

  // The preprocessor has written the true dependency file, and the last -MD wins.
  cc1plus.argv[places.front()] = preprocessed.string();
  append(cc1plus.argv, {"-fpreprocessed", "-MD", preprocessed.string() + ".d"});
  spare_garbage_collection(cc1plus);
  return true;
}

// Nothing where the compile is to run whole. Both steps get all of its arguments. gcc's own
// -no-integrated-cpp would give some, such as --param and those of -Wp, to only one.
std::optional<os::ExitStatus> compile_in_two_steps(os::Command cc1plus, const fs::path& note) {
  const os::ScratchFolder scratch(os::unused_name_in(os::usable_temp_folder(cc1plus.environment)));
  const fs::path preprocessed = scratch.path() / "lean.ii";

  os::Command preprocessor = cc1plus;
  preprocessor.argv[place_of_output(cc1plus.argv)] = preprocessed.string();
  append(preprocessor.argv, {"-E", "-fpch-preprocess"});
  HeldMessages held;
  const os::ExitStatus status = os::run_attached(preprocessor, held, os::Watched::all_output);
  if (status.was_told_to_stop) return status;
  if (!status.ok() || !change_to_lean_source(cc1plus, preprocessed)) return {};

  held.show();
  if (!note.empty()) os::write_file(note, "");
  os::PassThrough messages;
  return os::run_attached(cc1plus, messages);
}

}  // namespace

bool may_read_torch(const Invocation& invocation) {
  const std::vector<fs::path> inputs = invocation.inputs();
  if (invocation.phase() != Phase::object || inputs.size() != 1 || !is_plain_source(inputs.front()))
    return false;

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
  for (const auto& name : lean_table().variables_for_whole_headers) {
    if (!state.environment.get(name).empty()) return {};
  }
  if (!is_nvcc && cc1plus_of(os::command_for(compiler, {}, state.environment)).empty()) return {};

  const FolderContent content{.links = {{std::string(lean_role_name), lasting_self(state)}}};
  const fs::path folder =
      publish_folder(state.environment, "hosts", is_nvcc ? label_for_nvcc : label_for_gcc, content);
  const std::string prefix = "-B" + folder.string() + "/";
  return {is_nvcc ? for_host_compiler(prefix) : prefix};
}

// Only these arguments show what a script or a specs file has added, and each in one spelling.
os::ExitStatus act_as_cc1plus(const os::ProcessState& state) {
  const Words arguments(state.arguments.begin() + 1, state.arguments.end());
  const os::Command real = os::command_for(real_cc1plus(state), arguments, state.environment);
  if (std::ranges::any_of(arguments, needs_whole_headers) ||
      place_of_output(arguments) == arguments.size())
    os::replace_process(real);

  const fs::path note = state.environment.get(lean_note_variable);
  const fs::path folder = fs::path(state.arguments.front()).parent_path();
  if (folder.filename().string().starts_with(label_for_nvcc)) return run_step_of_nvcc(real, note);

  if (may_split(real)) {
    if (const auto status = compile_in_two_steps(real, note)) return *status;
  }
  os::replace_process(real);
}

}  // namespace nvccw
