#include "driver/repairs/table.hpp"

namespace nvccw {

void set_build_variables(const Cures& cures, RoundSetup& round) {
  for (const Cure& cure : cures) {
    if (cure.variable == "PATH") {
      round.add_to_list(cure.variable, cure.value);
    } else if (has(cl_variables, cure.variable)) {
      // The user's flags come last, where they win and may end in /link.
      const std::string flags = cure.value + " " + round.environment.get(cure.variable);
      round.set(cure.variable, std::string(trim(flags)));
    } else {
      round.set(cure.variable, cure.value);
    }
  }
}

void add_code_for_this_gpu(const Cures& /*cures*/, RoundSetup& round) {
  if (round.profile.add_arch.empty()) round.set("NVCCW_ADD_ARCH", "native");
}

void record_run_paths(const Cures& /*cures*/, RoundSetup& round) {
  round.settings.records_run_paths = round.settings.mends_links = true;
}

void turn_on_ports(const Cures& cures, RoundSetup& round) {
  round.settings.ports = cures.values(Repair::ports);
}

}  // namespace nvccw
