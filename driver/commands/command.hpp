#pragma once

#include <map>
#include <string>
#include "config/profile/load_profile.hpp"
#include "driver/machine/machine.hpp"
#include "driver/provision/provide.hpp"

namespace nvccw {

struct CommandOption {
  std::string name;  // without dashes
  std::string help;
  std::string value_name;  // empty for a switch
  Words choices;           // empty when any value will do
};

// A command line that has been checked against its Subcommand.
struct CommandInput {
  std::map<std::string, std::string, std::less<>> options;  // a switch's value is empty
  Words operands;

  [[nodiscard]] bool has_option(std::string_view name) const { return options.contains(name); }
};

enum class Operands { none, optional_one, one, many, rest };

// The parts of `nvccw help` and of the man page, in their order.
enum class CommandGroup { everyday, looking, activating, pinning, own };

// Help, completions and the man page are all made from these.
struct Subcommand {
  std::string name;
  std::string summary;
  std::vector<CommandOption> options;
  Operands operands = Operands::none;
  std::string operand_name;
  int (*run)(const Machine& machine, const CommandInput& input) = nullptr;
  CommandGroup group = CommandGroup::own;
};

inline CommandOption json_option() { return {.name = "json", .help = "Report as JSON"}; }

// Prints a warning for each file that it skips.
Profile load_profile_aloud(const Machine& machine, const ProfileSearch& search = {});

// plan, list, config, trust
std::vector<Subcommand> report_commands();
// fix, lock, sync, clean
std::vector<Subcommand> provision_commands();
// doctor, explain, init
std::vector<Subcommand> diagnosis_commands();
// env, run, setup
std::vector<Subcommand> caller_commands();

// Prints the question, and reads the answer from standard input.
bool is_agreed(const std::string& question);

// Passes with --yes, or on the answer yes. Otherwise it throws a Failure that names `command`.
void require_consent(const CommandInput& input, const std::string& command);

// Prints a plan, and then requires consent. It declines in a dry run.
Consent consent_of_user(const CommandInput& input, const std::string& command);

// The functions behind the tables of subcommands. Each returns the exit status.

int run_plan(const Machine& machine, const CommandInput& input);
int run_list(const Machine& machine, const CommandInput& input);
int run_config(const Machine& machine, const CommandInput& input);
int run_trust(const Machine& machine, const CommandInput& input);

int run_env(const Machine& machine, const CommandInput& input);
int run_build(const Machine& machine, const CommandInput& input);

int run_fix(const Machine& machine, const CommandInput& input);
int run_lock(const Machine& machine, const CommandInput& input);
int run_sync(const Machine& machine, const CommandInput& input);
int run_clean(const Machine& machine, const CommandInput& input);

int run_doctor(const Machine& machine, const CommandInput& input);
int run_explain(const Machine& machine, const CommandInput& input);
int run_init(const Machine& machine, const CommandInput& input);

}  // namespace nvccw
