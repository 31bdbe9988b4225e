#include "driver/compile/roles.hpp"

#include <algorithm>

#include "config/knowledge/port_table.hpp"
#include "driver/base/finding.hpp"
#include "driver/command/probe.hpp"
#include "driver/command/quoting.hpp"
#include "driver/compile/caller.hpp"
#include "driver/compile/link_libraries.hpp"
#include "driver/compile/stale_inputs.hpp"
#include "driver/compile/toolkit_paths.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/platform.hpp"
#include "driver/os/process.hpp"
#include "driver/store/journal.hpp"
#include "preload/names.hpp"
#include "shims/dispatcher.hpp"
#include "shims/facade.hpp"

namespace nvccw {
namespace {

// As collect2 looks for it: in the folders that gcc has listed, then in PATH.
fs::path real_linker(const os::Environment& environment) {
  const std::string options = environment.get("COLLECT_GCC_OPTIONS");
  const size_t chosen = options.rfind("'-fuse-ld=");
  const std::string name = chosen == std::string::npos
                               ? "ld"
                               : "ld." + std::string(between(options.substr(chosen), "=", "'"));

  const std::string driver = fs::path(environment.get("COLLECT_GCC")).filename().string();
  const size_t triple_end = std::max(driver.rfind("-gcc") + 1, driver.rfind("-g++") + 1);
  fs::path found = os::find_program(name, environment.folders("COMPILER_PATH"));

  // A cross compiler's linker has its target in its name. The system's own has both names.
  const bool is_cross =
      triple_end > 0 && !contains(driver, std::string(os::native_processor) + "-");
  if (found.empty() && is_cross)
    found = os::find_program(driver.substr(0, triple_end) + name, environment.folders("PATH"));
  if (found.empty()) found = os::find_program(name, environment.folders("PATH"));
  if (found.empty())
    throw Failure({.code = "cannot-start", .summary = "the linker " + name + " is not in PATH"});
  return found;
}

// gcc passes a long command in a temporary file of its own.
void leave_facades_in_file(const fs::path& file, const os::Environment& environment) {
  if (!file.filename().string().starts_with("cc")) return;
  const std::string text = os::read_file(file).value_or("");

  Words lines = split(text, "\n");
  for (auto& line : lines) {
    if (!is_for_cmake_to_edit(line)) line = without_facades(line, environment);
  }
  if (lines != split(text, "\n")) os::write_file(file, join(lines, "\n") + "\n");
}

// Activation keeps these beside the link that gcc has started.
LibraryOffer offer_of_activation(const os::ProcessState& state, bool is_for_probe) {
  const fs::path folder = fs::path(state.arguments.front()).parent_path();
  return {.supplied = os::link_target(folder / supplied_link_name),
          .toolkit_folders = {folder / stub_folder_name},
          .is_last_resort = !is_for_probe};
}

// A round offers only what a failure has called for, and that may have been a probe's.
LibraryOffer offer_of_round(const RoundSettings& round) {
  LibraryOffer offer{.supplied = round.supplied,
                     .toolkit_folders = round.library_folders,
                     .covers_all_cuda = round.records_run_paths,
                     .replaces_others = !round.toolkit.replaced.empty()};
  if (offer.replaces_others) append(offer.toolkit_folders, round.toolkit.libraries);

  // A runtime that the build has not asked for must be of the toolkit that has made its objects.
  for (const auto& name : round.ports) {
    const Port* port = find_port(name);
    if (port != nullptr && port->links_runtime) offer.replaces_others = true;
  }
  return offer;
}

// The round learns of it from the journal, since the compiler only says that its linker has failed.
void check_inputs(const os::ProcessState& state, const Link& link) try {
  refuse_stale_inputs(state, link, {});
} catch (const Failure& failure) {
  Journal(state.environment).refuse(failure.finding());
  os::print_error(render(failure.finding()));
  os::exit_like({.code = 1});
}

Words mended_link(const os::ProcessState& state, const Caller& caller, Words arguments) {
  const os::Environment& environment = state.environment;
  const RoundSettings round = Journal(environment).settings();
  const Words given = with_chosen_toolkit(arguments, round.toolkit, environment);

  arguments = given;
  for (auto& argument : arguments) {
    if (!is_for_cmake_to_edit(argument)) argument = without_facades(argument, environment);
    if (argument.starts_with('@')) leave_facades_in_file(argument.substr(1), environment);
  }

  const Invocation invocation = parse_invocation(Tool::linker, arguments);
  const bool is_for_probe =
      is_probe(invocation, {state.working_folder, os::nvcc_temp_folder(environment)});
  const Link link = link_of_linker(invocation);
  if (!is_for_probe) check_inputs(state, link);

  const bool names_facade = contains(join(given, " "), preload::facade_mark);
  if (!caller.program.empty() && !round.mends_links && !names_facade) return arguments;

  const LibraryOffer offer =
      caller.program.empty() ? offer_of_activation(state, is_for_probe) : offer_of_round(round);
  const LinkAdditions additions = additions_for(link, offer, environment);

  Words run_paths;
  for (const auto& path : additions.run_paths) append(run_paths, {"-rpath", path.string()});
  arguments.insert(additions.run_paths_go_first ? arguments.begin() : arguments.end(),
                   run_paths.begin(), run_paths.end());
  if (!additions.folder.empty())
    arguments.insert(arguments.begin(), "-L" + additions.folder.string());
  return arguments;
}

}  // namespace

void act_as_linker(const os::ProcessState& state, const Caller& caller) {
  const os::Environment& environment = state.environment;
  const fs::path linker = caller.program.empty() ? real_linker(environment) : caller.program;
  Words arguments(state.arguments.begin() + 1, state.arguments.end());

  try {
    if (!is_disabled(environment)) arguments = mended_link(state, caller, arguments);
  } catch (const std::exception& error) {
    // A fault of nvccw's own must not fail a link that works without it.
    os::print_error(render(
        {.code = "internal-error", .summary = error.what(), .notes = {"the linker runs untouched"}},
        "warning"));
  }
  os::replace_process(os::command_for(linker, arguments, environment));
}

}  // namespace nvccw
