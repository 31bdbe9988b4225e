#include "driver/repairs/ports/build_ports.hpp"

#include "config/knowledge/gpu_table.hpp"
#include "driver/repairs/ports/cl_variable.hpp"
#include "driver/repairs/ports/port_search.hpp"
#include "driver/repairs/ports/ported_architectures.hpp"
#include "driver/repairs/ports/source_questions.hpp"

namespace nvccw {
namespace {

Version last_release_with(int architecture) {
  const GpuFamily* row = find_by(gpu_families(), &GpuFamily::sm, architecture);
  return row == nullptr ? Version{} : row->last;
}

// The command as the last toolkit with lock-step warps would see it.
PortTarget on_lock_step_toolkit(PortTarget compile) {
  GpuSupport& support = compile.support;
  for (const GpuFamily& family : gpu_families()) {
    if (family.last == last_release_with(first_without_lock_step))
      add_once(support.toolkit, family.sm);
  }
  std::ranges::sort(support.toolkit);
  return compile;
}

// Best is a toolkit that has the command's own architecture, and next one that loses less.
std::optional<ReleaseRange> toolkit_that_keeps(const LostMeaning& lost, const PortTarget& compile,
                                               const FailedBuild& build) {
  std::vector<Version> releases{last_release_with(lost.source)};
  if (meaning_lost_by(on_lock_step_toolkit(compile), compile.groups).size() < lost.size())
    releases.push_back(last_release_with(first_without_lock_step));

  for (const Version& release : releases) {
    ReleaseRange range{.newest = release, .why = lost.text()};
    if (!range.admits(compile.support.release) && build.can_have_toolkit(range)) return range;
  }
  return {};
}

// For the compiles that a later architecture would give another meaning.
Cures cures_for_lost_meaning(const FailedBuild& build) {
  for (const PortTarget& compile : build.compiles) {
    const LostMeaning lost =
        meaning_lost_by_default(compile, try_ports(compile, build.diagnosis.ports).choice);
    if (lost.size() == 0) continue;
    if (const auto range = toolkit_that_keeps(lost, compile, build))
      return {cure_by_toolkit(*range)};
  }

  if (!build.diagnosis.ports.contains(exact_architectures_port) ||
      has(build.skipped, exact_architectures_port))
    return {};

  const Cure exact{Repair::ports, exact_architectures_port};
  const Cure inexact{Repair::ports, inexact_architectures_port};
  Cures cures;
  for (const PortTarget& compile : build.compiles) {
    const LostMeaning lost = meaning_lost_by(compile, compile.groups);
    if (lost.size() == 0) continue;

    if (const auto range = toolkit_that_keeps(lost, compile, build))
      return {cure_by_toolkit(*range), exact};
    if (!has(build.skipped, inexact.value) && !has(build.turned_on, inexact.value))
      cures = {exact, inexact};
  }
  return cures;
}

bool would_help(const Port& port, const Words& names, const FailedBuild& build) {
  // No flag can be given to exactly those commands of cl that need it.
  if (port.is_for_all_files() && build.system == os::System::windows) return false;

  const auto is_changed = [&](const PortTarget& compile) {
    return !try_ports(compile, {{port.name, names}}).choice.empty();
  };
  if (std::ranges::any_of(build.compiles, is_changed)) return true;
  if (logic_of(port).needs_command) return std::ranges::any_of(build.host_compiles, is_changed);

  // cl gets only what suits every file of the build.
  if (port.one_by_one && build.system == os::System::windows) return false;

  // Not every command of the host compiler is seen.
  const Gate least = logic_of(port).needs_open_gate ? Gate::open : Gate::unknown;
  return port.tools != Words{"nvcc"} && gate_of(port, build.headers) >= least;
}

// A missing THC.h ends a compile before torch can ask for its dialect. Without this, the next round
// would fail for that, with thousands of errors.
PortChoice with_foreseen_dialect(const FailedBuild& build) {
  PortChoice called_for = build.diagnosis.ports;
  for (const auto& name : with_families(texts_of(called_for, &PortChoice::value_type::first))) {
    const Port& port = *find_port(name);
    if (port.asked_in.empty() || build.headers.dialect_required_by(port.asked_in) != port.dialect)
      continue;

    const auto is_too_old = [&](const std::string& flag) {
      const PortTarget shown{.flags = {flag}, .languages = {"c++"}};
      return contains(flag, "++") && !try_ports(shown, {{name, {}}}).choice.empty();
    };
    if (std::ranges::any_of(build.diagnosis.dialect_flags, is_too_old)) called_for[name] = {};
  }
  return called_for;
}

// A compile of nvcc may have turned on a port for the build, which cl has not seen.
bool cl_lacks_shared_port(const FailedBuild& build) {
  return std::ranges::any_of(build.diagnosis.ports, [&](const auto& each) {
    return has(build.turned_on, each.first) && !find_port(each.first)->one_by_one;
  });
}

void add_ports_for_cl(const FailedBuild& build, Cures& cures) {
  const PortTarget target{.tool = Tool::cl,
                          .system = build.system,
                          .languages = {"c", "c++"},
                          .headers = build.headers};

  // An overlay for cl leads to the real header, and so hides the overlays of earlier rounds.
  Words ports = build.turned_on;
  append(ports, cures.values(Repair::ports));
  cures.merge(ports_through_cl_variable(target, PortSearch(target, ports, build.skipped).choice(),
                                        build.environment));
}

}  // namespace

Cures ports_for_build(const FailedBuild& build) {
  if (build.diagnosis.needs_old_release) return {};

  Cures cures = cures_for_lost_meaning(build);
  if (!cures.releases().empty()) return cures;

  bool has_dialect = false;
  for (const auto& [name, missing] : with_foreseen_dialect(build)) {
    if (has(build.skipped, name) || has(build.turned_on, name)) continue;

    const Port& port = *find_port(name);
    const auto set_variables = logic_of(port).set_variables;
    const Cures variables = set_variables == nullptr ? Cures{} : set_variables(build.environment);
    if (set_variables == nullptr ? !would_help(port, missing, build) : variables.empty()) continue;

    cures.add({Repair::ports, name});
    cures.merge(variables);
    if (port.links_runtime) cures.add({Repair::toolkit_folders});
    has_dialect = has_dialect || port.is_for_all_files();
  }

  // A wrong dialect makes many names unknown. Each compile finds what it still lacks afterwards.
  std::erase_if(cures, [&](const Cure& cure) {
    return has_dialect && cure.repair == Repair::ports && find_port(cure.value)->one_by_one;
  });

  if (build.system == os::System::windows && (!cures.empty() || cl_lacks_shared_port(build)))
    add_ports_for_cl(build, cures);
  return cures;
}

}  // namespace nvccw
