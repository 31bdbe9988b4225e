#include "driver/commands/explain_command.hpp"

namespace nvccw {

std::vector<Subcommand> diagnosis_commands() {
  return {
      {.name = "explain",
       .summary = "Explain a diagnostic's code, or find the causes in a build log (- for stdin)",
       .options = {json_option(), {.name = "markdown", .help = "Print every code as a page"}},
       .operands = Operands::optional_one,
       .operand_name = "CODE|FILE",
       .run = run_explain},
  };
}

}  // namespace nvccw
