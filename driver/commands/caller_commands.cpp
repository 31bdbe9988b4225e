#include "driver/commands/command.hpp"

namespace nvccw {

std::vector<Subcommand> caller_commands() { return {}; }

}  // namespace nvccw
