#include "config/profile/values.hpp"
#include "driver/activate/activation.hpp"
#include "driver/activate/deactivation.hpp"
#include "driver/activate/setup.hpp"
#include "driver/activate/shells.hpp"
#include "driver/base/finding.hpp"
#include "driver/commands/command.hpp"
#include "driver/os/terminal.hpp"
#include "driver/store/content_folders.hpp"

namespace nvccw {
namespace {

Words shell_choices() {
  Words names = shell_names();
  names.emplace_back("github");
  return names;
}

int set_up(const Machine& machine, const CommandInput& input) {
  const std::map<std::string, std::string (*)(const Machine&, SetupAction)> callers{
      {"shell", setup_shell},
      {"mathematica", setup_mathematica},
      {"msbuild", setup_msbuild},
      {"python", setup_python}};
  const std::string name = input.operands.empty() ? "shell" : to_lower(input.operands.front());
  if (!callers.contains(name)) {
    Words names;
    for (const auto& caller : callers) names.push_back(caller.first);
    Helps help = suggest_spelling(name, names);
    help.push_back({"those that do are " + join(names, ", ")});
    throw Failure({.code = "usage", .summary = name + " has no set-up of its own", .help = help});
  }
  if (input.has_option("undo") && input.has_option("print")) {
    throw Failure({.code = "usage", .summary = "--undo and --print do not go together"});
  }
  const SetupAction action = input.has_option("undo")    ? SetupAction::undo
                             : input.has_option("print") ? SetupAction::print
                                                         : SetupAction::apply;
  const std::string report = callers.at(name)(machine, action);
  os::print(report.empty() ? "Nothing to change.\n" : report);
  return 0;
}

// This runs at each prompt and in start-up files, where a project's mistake must not take the
// activation away. The compile reports it again.
os::EnvironmentChanges activate_shell(const Machine& inactive, bool skips_project) {
  try {
    const ProfileSearch search{.skips_project = skips_project, .skips_unknown_keys = true};
    return activate(inactive, {.profile = load_profile_aloud(inactive, search)}).changes;
  } catch (const OwnFault&) {
    throw;
  } catch (const Failure& failure) {
    os::print_error(render(failure.finding(), "warning"));
    return activate(inactive, {}).changes;
  }
}

}  // namespace

std::vector<Subcommand> caller_commands() {
  return {
      {"env",
       "Print the commands that activate nvccw in a shell",
       {{"shell", "The shell to write for", "SHELL", shell_choices()},
        {.name = "undo", .help = "Deactivate instead"},
        {.name = "no-project", .help = "Do not read this folder's nvccw.toml now"},
        json_option()},
       Operands::none,
       "",
       run_env,
       CommandGroup::activating},
      {"run",
       "Run a build, and repair what stops it",
       {{.name = "yes", .help = "Agree to downloads, and to running the command again"},
        {.name = "once", .help = "Run it once, and without the repairs of earlier runs"},
        {.name = "add-arch",
         .help = "Add code for this GPU, or for native, where a compile has none that runs there",
         .value_name = "GPU"},
        {.name = "toolkit",
         .help = "Use this CUDA release, such as 12.8, or this folder",
         .value_name = "RELEASE"},
        {.name = "fast",
         .help = "Build only for this machine's GPUs, on every core, with a compiler cache"},
        {.name = "timings",
         .help = "Write nvccw-timings.html, which shows where the time has gone"}},
       Operands::rest,
       "COMMAND",
       run_build,
       CommandGroup::everyday},
      {"setup",
       "Activate for good: in the shell, or for python, mathematica or msbuild",
       {{.name = "undo", .help = "Take the change back"},
        {.name = "print", .help = "Show the change and make none"}},
       Operands::optional_one,
       "CALLER",
       set_up,
       CommandGroup::activating},
  };
}

int run_env(const Machine& machine, const CommandInput& input) {
  const bool is_undo = input.has_option("undo");
  os::EnvironmentChanges changes = deactivation(machine.environment());
  if (!is_undo) {
    const os::ProcessState before = deactivated(machine.state);
    for (const auto& [name, value] :
         activate_shell(Machine(before), input.has_option("no-project")))
      changes[name] = value;
  }

  const std::string name =
      input.has_option("shell") ? input.options.at("shell") : default_shell(machine.environment());
  if (input.has_option("json")) {
    os::print(json_text(changes));
  } else if (name == "github") {
    export_to_github(machine.environment(), changes);
  } else {
    if (name == "cmd" && input.has_option("no-project")) keep_path_out_of_code_page(changes);
    const Shell& shell = shell_named(name);
    os::print(shell_script(shell, changes) +
              (is_undo ? unhook_script(shell) : hook_script(shell, lasting_self(machine.state))));
  }
  return 0;
}

}  // namespace nvccw
