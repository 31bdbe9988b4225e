#include <fmt/format.h>
#include "driver/command/build_command.hpp"
#include "driver/commands/command.hpp"
#include "driver/compile/call.hpp"
#include "driver/doctor/inventory.hpp"
#include "driver/os/terminal.hpp"

namespace nvccw {

std::vector<Subcommand> report_commands() {
  return {
      {"plan",
       "Show what a compile would run, and why",
       {json_option()},
       Operands::rest,
       "NVCC-ARGUMENTS",
       run_plan,
       CommandGroup::looking},
      {"list",
       "List toolkits, host compilers, SDKs and GPUs",
       {json_option()},
       Operands::none,
       "",
       run_list,
       CommandGroup::looking},
      {"config",
       "Show the settings in force, and where each is set",
       {json_option()},
       Operands::none,
       "",
       run_config,
       CommandGroup::looking},
      {"trust",
       "Allow a project's nvccw.toml to name programs",
       {{.name = "revoke", .help = "Take the trust back"}},
       Operands::optional_one,
       "FILE",
       run_trust,
       CommandGroup::pinning},
  };
}

int run_list(const Machine& machine, const CommandInput& input) {
  const Inventory inventory = take_inventory(machine);
  os::print(input.has_option("json") ? json_text(inventory.json()) : inventory.text());
  return 0;
}

int run_plan(const Machine& machine, const CommandInput& input) {
  const Words arguments = input.operands.empty() ? Words{"program.cu"} : input.operands;
  Call call(machine, arguments);
  call.predict_repairs();
  const Plan plan = call.plan();
  const os::Command command = plan.command({});
  for (const auto* warnings : {&call.situation().profile.warnings, &plan.warnings}) {
    for (const Finding& warning : *warnings) os::print_error(render(warning, "warning"));
  }

  if (input.has_option("json")) {
    os::print(json_text({{"program", command.program},
                         {"argv", command.argv},
                         {"environment", plan.environment},
                         {"files", plan.scratch_files},
                         {"reasons", plan.reasons}}));
    return 0;
  }
  for (const auto& [subject, text] : plan.reasons)
    os::print(fmt::format("{:<14} {}\n", subject, text));
  os::print("\n");
  for (const auto& [name, value] : plan.environment) {
    os::print(value ? name + "=" + os::quote_for_shell(*value) + "\n" : "unset " + name + "\n");
  }

  Words words = command.argv;
  words.front() = command.program.string();
  os::print(command_text(words) + "\n");
  return 0;
}

}  // namespace nvccw
