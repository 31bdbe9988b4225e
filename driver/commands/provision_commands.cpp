#include <fmt/format.h>
#include "config/profile/apply_lock.hpp"
#include "config/profile/project_file.hpp"
#include "driver/commands/command.hpp"
#include "driver/diagnose/catalogue.hpp"
#include "driver/os/files.hpp"
#include "driver/os/terminal.hpp"
#include "driver/provision/fix_plan.hpp"
#include "driver/provision/lock_plan.hpp"
#include "driver/provision/provide.hpp"
#include "driver/provision/starter_profile.hpp"
#include "driver/provision/stored.hpp"
#include "driver/store/content_folders.hpp"
#include "driver/toolchain/toolkit_lookup.hpp"

namespace nvccw {

std::vector<Subcommand> provision_commands() {
  const CommandOption yes{.name = "yes", .help = "Go ahead without asking"};
  const CommandOption dry_run{.name = "dry-run", .help = "Show the plan and change nothing"};

  return {
      {.name = "fix",
       .summary = "Install a missing toolkit, compiler or library, and rebuild broken extensions",
       .options = {yes,
                   dry_run,
                   {.name = "toolkit",
                    .help = "Obtain this CUDA release, such as 12.9 or newest",
                    .value_name = "RELEASE"},
                   {.name = "library",
                    .help = "Obtain these libraries, such as cublas,nccl",
                    .value_name = "NAMES"},
                   {.name = "cache",
                    .help = "Obtain ccache, where this machine has none that works"}},
       .run = run_fix,
       .group = CommandGroup::everyday},
      {.name = "lock",
       .summary = "Write nvccw.lock, with the exact packages of the project's toolchain",
       .options = {{.name = "upgrade", .help = "Take the newest packages that fit the profile"}},
       .run = run_lock,
       .group = CommandGroup::pinning},
      {.name = "sync",
       .summary = "Install exactly the packages of nvccw.lock",
       .options = {yes, dry_run},
       .run = run_sync,
       .group = CommandGroup::pinning},
      {.name = "clean",
       .summary = "List what nvccw has stored, and remove what is unused or what is named",
       .options = {yes,
                   dry_run,
                   {.name = "idle",
                    .help = "Also remove installations that nothing has read for 90 days"}},
       .operands = Operands::optional_one,
       .operand_name = "NAME",
       .run = run_clean},
  };
}

int run_clean(const Machine& machine, const CommandInput& input) {
  const CleanRequest request{.name = input.operands.empty() ? "" : input.operands.front(),
                             .takes_idle = input.has_option("idle")};
  const std::vector<StoredItem> items = find_stored(machine.environment(), request);

  bool removes_any = false;
  bool keeps_idle = false;
  for (const StoredItem& item : items) {
    const bool is_removed = request.removes(item);
    os::print(fmt::format("{:<7}{:>8}  {:<40} {}\n", is_removed ? "remove" : "keep",
                          size_text(item.bytes), item.name, item.why));
    removes_any = removes_any || is_removed;
    keeps_idle = keeps_idle || (!is_removed && item.use == Use::idle);
  }
  if (keeps_idle)
    os::print("A program may still load what is idle. To remove it too: nvccw clean --idle\n");
  if (!removes_any) os::print("There is nothing to remove.\n");
  if (!removes_any || input.has_option("dry-run")) return 0;

  std::string command = "nvccw clean";
  if (request.takes_idle) command += " --idle";
  if (!request.name.empty()) command += " " + os::quote_for_shell(request.name);
  require_consent(input, command);

  os::print("Removed " + size_text(remove_stored(items, request, machine.environment())) + ".\n");
  return 0;
}

int run_init(const Machine& machine, const CommandInput& input) {
  const fs::path file = machine.state.working_folder / profile_file_name;
  if (os::path_exists(file) && !input.has_option("force"))
    throw Failure(finding_for("profile-exists", {}));

  // The file that is replaced has no say, and may be what is wrong.
  const Profile profile = load_profile_aloud(machine, {.skips_project = os::path_exists(file)});
  const Toolchain toolchain = toolchain_to_start_with(machine, profile);

  write_or_fail(file, starter_profile(toolchain, find_gpus(machine)));
  os::print(fmt::format("Wrote {}: {} with {}\n", file.string(), toolchain.toolkit.name(),
                        toolchain.host.chosen()->compiler.name()));
  return 0;
}

int run_lock(const Machine& machine, const CommandInput& input) {
  const Profile profile = load_profile_aloud(machine, {.skips_lock = true});
  const LockPlan plan = plan_lock(machine, profile, {.upgrades = input.has_option("upgrade")});
  for (const LockedToolchain& toolchain : plan.toolchains) {
    const std::string& name = toolchain.profile;
    os::print(fmt::format("  {:<15}{}{}\n", toolchain.platform, toolchain.describe(),
                          name.empty() ? "" : " (profile " + name + ")"));
  }
  for (const auto& line : plan.left_out) os::print("  " + line + "\n");

  write_lock(plan, machine.environment());
  if (plan.changes_project) os::print("Wrote " + plan.project.path.string() + ".\n");
  os::print("Wrote " + plan.file.string() + ". To install it: nvccw sync\n");
  return 0;
}

int run_sync(const Machine& machine, const CommandInput& input) {
  const Profile profile = load_profile_aloud(machine, {.skips_lock = true});
  const fs::path file = lock_file_for(profile);
  if (file.empty()) {
    throw Failure({.code = "usage",
                   .summary = "this project has no nvccw.lock beside an nvccw.toml",
                   .help = {{"write one", "nvccw lock"}}});
  }

  const LockedToolchain toolchain = locked_toolchain(profile);
  if (!provide_locked(machine, toolchain, consent_of_user(input, "nvccw sync"))) return 0;
  if (!input.has_option("dry-run")) {
    note_lock_in_use(file, machine.environment());
    const Profile locked = load_profile(machine.state);
    working_toolchain(machine, locked, look_up_toolkit(machine, locked).toolkit);
  }

  os::print(fmt::format("In sync with {}: {}.\n", file.string(), toolchain.describe()));
  return 0;
}

}  // namespace nvccw
