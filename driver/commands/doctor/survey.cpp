#include "driver/commands/doctor/survey.hpp"

#include <fmt/format.h>

#include "driver/explain/packages.hpp"
#include "driver/machine/msvc/msvc.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "driver/resolve/choose_host.hpp"
#include "driver/resolve/choose_toolkit.hpp"

namespace nvccw {
namespace {

bool is_one_compiler(const HostCompiler& one, const HostCompiler& other) {
  return one.version == other.version && one.target == other.target &&
         os::is_same_file(cxx_driver_for(one.program), cxx_driver_for(other.program));
}

// The profile can name a toolkit or compiler that no search finds.
template <typename Item, typename Same>
void put_first(std::vector<Item>& items, const Item& first, Same same) {
  std::erase_if(items, [&](const Item& item) { return same(item, first); });
  items.insert(items.begin(), first);
}

Json toolkit_json(const Toolkit& toolkit) {
  Words missing;
  for (const auto& part : toolkit.missing) missing.push_back(part.name);
  return {{"version", toolkit.version},
          {"nvcc", toolkit.nvcc},
          {"origin", toolkit.origin},
          {"missing", missing}};
}

Json pair_json(const Toolkit& toolkit, const Candidate& verdict, bool is_in_use) {
  return {{"toolkit", toolkit.version},
          {"works", verdict.standing == Standing::chosen},
          {"in_use", is_in_use},
          {"standing", verdict.standing},
          {"why", verdict.why}};
}

// A trial would only show that the toolkit has no libraries for another target.
Candidate judge_native(const Machine& machine, const Profile& profile, const Toolchain& toolchain,
                       const HostCompiler& compiler) {
  const std::string native =
      std::string(os::native_processor) + (os::is_windows ? "-windows" : "-linux");
  if (!compiler.target.empty() && compiler.target != native) {
    return {compiler, Standing::other_target, "it builds for " + compiler.target};
  }
  return judge_pair(machine, profile, {}, toolchain, compiler);
}

Json machine_json(const Machine& machine) {
  const GpuFacts gpu = find_gpus(machine);
  const Distribution system = Distribution::of_this_machine();
  const std::string name = system.ids.empty() ? "Linux" : system.ids.front() + " " + system.release;
  Json report{
      {"nvccw", NVCCW_VERSION},
      {"system",
       fmt::format("{}, {}", os::is_windows ? "Windows" : trim(name), os::native_processor)},
      {"driver", gpu.cuda.empty() ? Json() : Json{{"version", gpu.driver}, {"cuda", gpu.cuda}}},
      {"gpus", gpu.gpus},
      {"toolkits", Json::array()},
      {"compilers", Json::array()}};
  if (os::is_windows) report["sdks"] = describe_windows_sdks(machine);
  return report;
}

}  // namespace

Json survey_machine(const Machine& machine, const Profile& profile, const Toolchain* in_use,
                    Progress& progress) {
  progress.show("looking for toolkits and compilers");
  Json report = machine_json(machine);
  std::vector<Toolkit> toolkits = find_toolkits(machine);
  std::vector<HostCompiler> compilers = find_host_compilers(
      machine, {.sdk = in_use == nullptr ? "" : profile.text("sdk")},
      in_use == nullptr ? std::vector<fs::path>{} : in_use->toolkit.search_path);
  const Candidate* chosen = in_use == nullptr ? nullptr : in_use->host.chosen();
  if (in_use != nullptr) {
    put_first(toolkits, in_use->toolkit, [](const Toolkit& one, const Toolkit& other) {
      return os::is_same_file(one.nvcc, other.nvcc);
    });
  }
  if (chosen != nullptr) put_first(compilers, chosen->compiler, is_one_compiler);
  for (const auto& compiler : compilers) {
    report["compilers"].push_back({{"name", compiler.name()},
                                   {"program", compiler.program},
                                   {"target", compiler.target},
                                   {"pairs", Json::array()}});
  }
  for (size_t column = 0; column < toolkits.size(); ++column) {
    const Toolchain toolchain = prepare_toolkit(machine, profile, toolkits[column]);
    report["toolkits"].push_back(toolkit_json(toolchain.toolkit));
    for (size_t row = 0; row < compilers.size(); ++row) {
      progress.show(fmt::format("trying {} with {} ({} of {})", toolchain.toolkit.name(),
                                compilers[row].name(), column * compilers.size() + row + 1,
                                toolkits.size() * compilers.size()));
      const bool is_in_use = chosen != nullptr && column == 0 && row == 0;
      const Candidate verdict =
          is_in_use ? *chosen : judge_native(machine, profile, toolchain, compilers[row]);
      report["compilers"][row]["pairs"].push_back(pair_json(toolchain.toolkit, verdict, is_in_use));
    }
  }
  return report;
}

}  // namespace nvccw
