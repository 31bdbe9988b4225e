#include "driver/speed/lean/lean_table.hpp"

#include "config/knowledge/knowledge.hpp"

namespace nvccw {

NVCCW_KNOWLEDGE(HeaderGroup, landmark, starts)
NVCCW_KNOWLEDGE(LeanTable, sign, implicit_names, attributes_with_effect, pragmas_of_one_statement,
                pragmas_with_names, options_for_whole_headers, harmless_options,
                variables_for_whole_headers, oldest_gcc_to_split, libraries, strangers)

const LeanTable& lean_table() {
  static const auto& table = knowledge_in<LeanTable>("lean.toml");
  return table;
}

}  // namespace nvccw
