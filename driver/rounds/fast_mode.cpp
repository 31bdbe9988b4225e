#include "driver/rounds/fast_mode.hpp"

#include <fmt/format.h>

#include "driver/machine/gpu.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/provision/provide.hpp"
#include "driver/rounds/own_toolkits.hpp"
#include "driver/speed/caches/cache_choice.hpp"
#include "driver/store/content_folders.hpp"

namespace nvccw {
namespace {

Words local_gpu_names(const Machine& machine) {
  Words names;
  for (const Gpu& gpu : find_gpus(machine).gpus)
    add_once(names, fmt::format("sm_{}", gpu.capability));
  return names;
}

// pip's downloads are the same for every build, and torch takes gigabytes.
void share_downloads(const fs::path& cache, const os::Environment& environment) {
  fs::path pips_own = environment.get("PIP_CACHE_DIR");
  if (pips_own.empty()) pips_own = os::user_cache_folder(environment).parent_path() / "pip";

  for (const char* name : {"http", "http-v2"}) {
    if (os::is_folder(pips_own / name) && !os::path_exists(cache / name) &&
        os::link_target(cache / name).empty() && os::prepare_private_folder(cache))
      os::make_link(pips_own / name, cache / name);
  }
}

std::string trimming_summary(const std::vector<JournalEntry>& journal) {
  Trimmed all;
  size_t compiles = 0;
  size_t trimmed = 0;
  for (const JournalEntry& entry : journal) {
    if (entry.event != JournalEntry::Event::finished || entry.is_probe || entry.nvcc.empty() ||
        !entry.compiles_cuda)
      continue;

    for (const auto& name : entry.trimmed.kept) add_once(all.kept, name);
    for (const auto& name : entry.trimmed.left_out) add_once(all.left_out, name);
    ++compiles;
    trimmed += entry.trimmed.left_out.empty() ? 0 : 1;
  }
  if (compiles == 0) return "--fast saw no CUDA compile";
  std::erase_if(all.left_out, [&](const std::string& name) { return has(all.kept, name); });

  const std::string count =
      fmt::format("--fast ran {} CUDA compile{}", compiles, compiles == 1 ? "" : "s");
  if (trimmed == 0) return count + ", and left nothing out";

  return fmt::format("{}, {} of them for {} alone, without {}", count,
                     trimmed == compiles ? "all" : std::to_string(trimmed), join(all.kept, ", "),
                     all.left_out.empty() ? "their other architectures" : join(all.left_out, ", "));
}

std::string lean_summary(const std::vector<JournalEntry>& journal) {
  const auto count = [&](LeanOutcome outcome) {
    return std::ranges::count_if(journal, [&](const JournalEntry& entry) {
      return entry.event == JournalEntry::Event::finished && entry.costs.headers == outcome;
    });
  };

  std::string summary;
  if (const auto lean = count(LeanOutcome::lean); lean != 0)
    summary = fmt::format("; {} read only what {} of torch's headers [lean-headers]",
                          lean == 1 ? "1 source" : fmt::format("{} sources", lean),
                          lean == 1 ? "it needs" : "they need");
  if (const auto whole = count(LeanOutcome::whole_again); whole != 0)
    summary += fmt::format("; {} compiled only with the whole headers", whole);
  if (count(LeanOutcome::needs_gcc) != 0)
    summary += "; torch's headers were read whole, since lean ones need gcc [lean-headers]";
  return summary;
}

}  // namespace

// Machines with other GPUs may share this home folder.
std::string wheel_cache_name(const Machine& machine, bool is_fast, const std::string& toolkit) {
  Words parts = is_fast ? local_gpu_names(machine) : Words{};
  if (!parts.empty()) parts.insert(parts.begin(), "fast");
  if (!toolkit.empty()) parts.push_back(digest({toolkit}).substr(0, 8));
  return parts.empty() ? "" : "nvccw-" + join(parts, "-");
}

os::EnvironmentChanges wheel_cache_variables(const os::Environment& environment,
                                             const std::string& name) {
  fs::path parent = os::user_cache_folder(environment);
  if (!os::prepare_private_folder(parent)) parent = os::homeless_folder(environment);
  const fs::path caches = private_folder_or_fail(parent / "wheels" / name,
                                                 "for the wheels of this build", "XDG_CACHE_HOME");

  share_downloads(caches / "pip", environment);
  return {{"PIP_CACHE_DIR", (caches / "pip").string()}, {"UV_CACHE_DIR", (caches / "uv").string()}};
}

Words with_wheel_cache(const BuildCommand& command, const std::string& name) {
  CommandEdits edits(command);
  for (const BuildStep& step : command.steps) {
    const bool is_installer =
        step.has(Trait::installer) || step.has_word("install") || step.has_word("wheel");
    for (size_t i = 1; is_installer && i < step.words.size(); ++i) {
      const bool names_cache =
          step.words[i].text.starts_with("--cache-dir=") || step.words[i - 1].text == "--cache-dir";
      if (names_cache) edits.lengthen(step.words[i], "/" + name);
    }
  }
  return edits.result();
}

std::string fast_announcement(const Machine& machine) {
  const Words names = local_gpu_names(machine);
  if (names.empty())
    return "--fast sees no GPU, so it drops no architecture, and only uses idle cores";

  return fmt::format(
      "--fast leaves out the code for all GPUs but this machine's ({}), so the result may not run "
      "on others",
      join(names, ", "));
}

fs::path cache_for_fast(const Machine& machine, const RoundPlan& plan, bool may_download) {
  if (!plan.profile.launcher.empty() || !plan.profile.allows(Repair::compiler_cache)) return {};

  const Version release = plan.toolkit ? plan.toolkit->version : own_release(machine, plan.command);
  fs::path cache = best_compiler_cache(machine, release);
  if (!cache.empty() || os::is_windows) return cache;

  // The build does not need it, so neither a question nor a failure may hold that up.
  try {
    if (may_download)
      provide_cache(machine, [](const std::string& text) {
        os::print_error(text);
        return true;
      });
  } catch (const Failure& failure) {
    os::print_error(render(failure.finding(), "warning"));
  }

  cache = best_compiler_cache(machine, release);
  if (cache.empty()) {
    os::print_error("nvccw: --fast finds no compiler cache that works here\n" +
                    render(Helps{{"install one without root", "nvccw fix --cache"}}));
  }
  return cache;
}

std::string fast_summary(const std::vector<JournalEntry>& journal) {
  const auto count = [&](CacheOutcome outcome) {
    return std::ranges::count_if(journal, [&](const JournalEntry& entry) {
      return entry.event == JournalEntry::Event::finished && entry.costs.cache == outcome;
    });
  };
  const auto hits = count(CacheOutcome::hit);
  return trimming_summary(journal) + lean_summary(journal) +
         (hits == 0 ? ""
                    : fmt::format("; ccache had {} of {} objects", hits,
                                  hits + count(CacheOutcome::miss)));
}

}  // namespace nvccw
