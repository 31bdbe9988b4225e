#pragma once

#include "driver/commands/command.hpp"

namespace nvccw {

// In the order of their groups.
std::vector<Subcommand> all_subcommands();
std::string_view title_of(CommandGroup group);
// Throws a Failure for a word that is near a command's name and is no file.
bool is_subcommand(std::string_view word);
// `arguments` begin with the command's name. Returns the exit status.
int run_subcommand(const Machine& machine, const Words& arguments);

}  // namespace nvccw
