#include "driver/rounds/files/staleness.hpp"

#include <ranges>

namespace nvccw {
namespace {

bool has_other_gpu_settings(const Terms& made_under, const Terms& now) {
  return (!now.add_arch.empty() && made_under.add_arch != now.add_arch) ||
         (!made_under.variables.empty() && made_under.variables != now.variables);
}

// One call of nvcc may compile and link.
bool is_from_link(const BuiltFile& file) {
  return file.kind != FileKind::host_code && !file.path.empty() &&
         !has(Words{".o", ".obj", ".a", ".ptx", ".cubin", ".fatbin"},
              file.path.extension().string());
}

}  // namespace

std::string describe(Staleness staleness) {
  switch (staleness) {
    case Staleness::other_toolkit:
      return "no two CUDA releases may be mixed";
    case Staleness::trimmed:
      return "--fast had left out the code for other GPUs";
    case Staleness::other_settings:
      return "the architectures, the dialect or torch have changed";
    case Staleness::without_cuda:
      return "the CUDA part had been left out";
    case Staleness::without_run_path:
      return "the loader could not find their CUDA libraries";
    case Staleness::unfinished:
      return "an earlier run had left them unfinished";
    case Staleness::unseen:
      return "nothing shows that they fit this run";
    case Staleness::none:
      break;
  }
  return {};
}

Staleness staleness_of(const BuiltFile& file, const Terms& made_under, const Terms& now) {
  if (file.is_trimmed && made_under.only_arch != now.only_arch) return Staleness::trimmed;
  if (file.kind == FileKind::package) return Staleness::none;

  // Which nvcc a build takes by itself is known only once it has run.
  if (now.is_chosen ? made_under.release != now.release : made_under.is_chosen)
    return Staleness::other_toolkit;
  if (made_under.is_builds_own && now.is_builds_own && made_under.release != now.release)
    return Staleness::other_toolkit;

  const bool has_other_torch =
      !made_under.torch.empty() && !now.torch.empty() && made_under.torch != now.torch;
  if (made_under.ports != now.ports || has_other_torch) return Staleness::other_settings;
  if (file.kind != FileKind::host_code && has_other_gpu_settings(made_under, now))
    return Staleness::other_settings;

  if (now.wants_cuda && !made_under.wants_cuda) return Staleness::without_cuda;
  if (now.has_run_paths && !made_under.has_run_paths && is_from_link(file))
    return Staleness::without_run_path;

  return file.is_doubtful ? Staleness::unfinished : Staleness::none;
}

std::vector<Period> fitting_periods(const std::vector<const LedgerPage*>& pages, const Terms& now) {
  std::vector<Period> periods;
  for (const LedgerPage* page : pages) {
    const BuiltFile any{.kind = FileKind::gpu_code,
                        .is_trimmed = page->is_partial && page->has_trimmed_code};
    if (staleness_of(any, page->terms, now) != Staleness::none) continue;

    periods.push_back(page->period);
    for (const os::Moment time : page->prebuilt) periods.push_back({time, time});
  }
  return periods;
}

bool may_have_unlisted_files(const std::vector<const LedgerPage*>& pages, const Terms& now) {
  for (const LedgerPage* page : std::views::reverse(pages)) {
    const BuiltFile any{.kind = FileKind::gpu_code, .is_trimmed = page->has_trimmed_code};
    const bool fits = staleness_of(any, page->terms, now) == Staleness::none;
    if (page->is_partial && !fits) return true;
    if (fits && page->has_succeeded) return false;
  }
  return false;
}

}  // namespace nvccw
