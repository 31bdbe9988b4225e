#include "driver/commands/command.hpp"

namespace nvccw {

std::vector<Subcommand> diagnosis_commands() { return {}; }

}  // namespace nvccw
