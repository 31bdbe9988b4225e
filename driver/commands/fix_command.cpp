#include <fmt/format.h>

#include "config/profile/apply_lock.hpp"
#include "config/profile/load_profile.hpp"
#include "config/profile/schema.hpp"
#include "config/profile/values.hpp"
#include "driver/activate/deactivation.hpp"
#include "driver/activate/setup.hpp"
#include "driver/commands/command.hpp"
#include "driver/doctor/extensions.hpp"
#include "driver/os/terminal.hpp"
#include "driver/provision/fix_plan.hpp"
#include "driver/provision/provide.hpp"
#include "driver/provision/python/portable_headers.hpp"
#include "driver/provision/python/python_installer.hpp"
#include "driver/rounds/rounds.hpp"
#include "driver/speed/caches/cache_choice.hpp"

namespace nvccw {
namespace {

FixRequest fix_request(const Machine& machine, const CommandInput& input) {
  FixRequest request{.profile = load_profile_aloud(machine, {.skips_lock = true}),
                     .noted = noted_cures(machine.state)};
  if (input.has_option("toolkit")) request.release = input.options.at("toolkit");
  if (input.has_option("library")) {
    const Words names = split(input.options.at("library"), ", ");
    request.libraries = read_setting(key_row(Key::libraries), names, {"--library"}).values;
  }
  return request;
}

Consent consent_to_fix(const CommandInput& input) {
  std::string command = "nvccw fix";
  for (const auto& [name, value] : input.options) {
    if (!value.empty()) command += " --" + name + " " + os::quote_for_shell(value);
    if (name == "cache") command += " --cache";
  }
  return consent_of_user(input, command);
}

void fix_machine(const Machine& machine, const CommandInput& input, const FixRequest& request) {
  const FixPlan plan = plan_fix(machine, request);
  for (const auto& remark : plan.remarks) os::print(remark + "\n");

  bool was_asked = false;
  const auto toolkit = provide(machine, plan.provision, [&](const std::string& text) {
    was_asked = true;
    return consent_to_fix(input)(text);
  });
  if (!toolkit) return;

  const Toolchain toolchain = working_toolchain(machine, request.profile, *toolkit);
  if (!input.has_option("dry-run")) forget_cures(machine.state);
  os::print(fmt::format("{}{} works with {}.\n", was_asked ? "" : "Nothing is missing: ",
                        toolkit->name(), toolchain.host.chosen()->compiler.name()));
  if (!was_asked && !request.libraries.empty()) {
    os::print(
        "A build gets the libraries under `nvccw run`, and Python after `nvccw setup python`.\n");
  }
  os::print(how_to_select(machine, request.profile, plan, *toolkit));
}

// With --cache, and for a profile's launcher that this machine lacks.
void fix_cache(const Machine& machine, const CommandInput& input, const Profile& profile) {
  const auto serves = [&](const CompilerCache& cache) {
    return is_ccache(cache.program) && cache.problem_with({}).empty();
  };
  const bool is_wanted =
      input.has_option("cache") || profile.launcher.name == cache_table().package;
  if (is_wanted && std::ranges::none_of(find_compiler_caches(machine), serves))
    provide_cache(machine, consent_to_fix(input));
}

int fix_locked_project(const Machine& machine, const CommandInput& input,
                       const FixRequest& request) {
  Words wanted = request.libraries;
  append(wanted, request.noted.cures.values(Repair::supplied_libraries));

  const Words unlocked = unlocked_libraries(request.profile, wanted);
  if (!unlocked.empty() && !extend_lock(machine, request.profile, unlocked, consent_to_fix(input)))
    return 0;

  if (!input.has_option("dry-run")) forget_cures(machine.state);
  return run_sync(machine, input);
}

// Each by a command of its own, so that one failure does not hold the others back. Returns the
// status.
int rebuild_extensions(const Machine& machine, const CommandInput& input) {
  const PythonInstaller installer(machine, {});
  std::map<std::string, Words> commands;
  std::string plan;
  for (const BrokenExtension& broken : broken_extensions(machine, installer.python())) {
    const Words command = installer.rebuild_command(broken.package);
    if (command.empty() || !broken.can_be_rebuilt) continue;
    commands[broken.package.name] = command;
    plan += fmt::format("{}. To build it again:\n  {}\n", broken.finding.summary,
                        without_secrets(command_text(command)));
  }
  if (!plan.empty() && !consent_to_fix(input)(
                           plan + "A package's name is looked up in the index that your installer "
                                  "is set to use. A toolkit and build tools may be downloaded.\n"))
    return 0;

  for (const auto& [name, words] : commands) {
    const os::ExitStatus status =
        run_rounds(machine, BuildCommand::read(words, machine.state.working_folder),
                   {.is_agreed = true, .cures = {{Repair::from_source, name}}});
    if (status.signal != 0) throw os::Interrupted{status.signal};
  }

  const std::vector<BrokenExtension> left = broken_extensions(machine, installer.python());
  for (BrokenExtension broken : left) {
    if (commands.contains(broken.package.name))
      broken.finding.help = {
          {"the rebuild has not helped; if it has failed, the old package is as it was"}};
    os::print_error(render(broken.finding));
  }
  return left.empty() ? 0 : 1;
}

// The Python that the last failure here has named, or else the one around the working folder.
void fix_portable_python(const Machine& machine, const CommandInput& input,
                         PythonEnvironment python) {
  for (const auto& prefix : noted_cures(machine.state).cures.values(Repair::python_headers))
    python = {.prefix = prefix};
  if (!is_portable_without_headers(python) ||
      !load_profile(machine.state, {.skips_lock = true}).allows(Repair::python_headers))
    return;

  const PythonStep step = step_for_portable_headers(python.prefix);
  const std::string place = python.prefix.string();
  if (!consent_to_fix(input)(fmt::format("In {}, nvccw will\n  {}\n", place, step.purpose))) return;

  run_python_step(machine, step);
  os::print(fmt::format("The Python in {} can now build extensions.\n", place));
}

int fix_toolchain(const Machine& machine, const CommandInput& input) {
  const FixRequest request = fix_request(machine, input);
  fix_cache(machine, input, request.profile);
  if (!lock_file_for(request.profile).empty() && request.release.empty())
    return fix_locked_project(machine, input, request);

  fix_machine(machine, input, request);
  return 0;
}

}  // namespace

// A rebuild installs the toolchain that it needs by itself.
int run_fix(const Machine& machine, const CommandInput& input) {
  const os::ProcessState state = deactivated(machine.state);
  const Machine inactive(state);
  const PythonEnvironment python = find_python(inactive);
  const bool names_parts =
      input.has_option("toolkit") || input.has_option("library") || input.has_option("cache");
  const auto broken =
      names_parts ? std::vector<BrokenExtension>{} : broken_extensions(inactive, python);

  if (!names_parts) fix_portable_python(inactive, input, python);

  // A package that cannot be mended must not stand in the way of a failed build's needs.
  int status = 0;
  if (std::ranges::none_of(broken, &BrokenExtension::can_be_rebuilt) ||
      !noted_cures(machine.state).cures.empty())
    status = fix_toolchain(machine, input);
  if (!broken.empty()) status = std::max(status, rebuild_extensions(inactive, input));

  // Another torch may need another toolkit.
  if (status == 0 && is_set_up(python) && !input.has_option("dry-run"))
    os::print(setup_python(machine, SetupAction::apply));
  return status;
}

}  // namespace nvccw
