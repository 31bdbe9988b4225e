#include <fmt/format.h>

#include "driver/invocation/quoting.hpp"
#include "driver/resolve/inject.hpp"

namespace nvccw {

void inject_settings(const Situation& situation, Draft& draft) {
  const Profile& profile = situation.profile;
  const auto record = [&](std::string_view key) {
    draft.reasons.push_back(
        {"profile", fmt::format("{} = {} ({})", key, profile.text(key), profile.origin(key))});
  };
  if (!profile.list("flags").empty()) record("flags");
  for (const auto& folder : profile.list("include"))
    draft.after.push_back("-I" + as_list_item(folder));
  if (!profile.list("include").empty()) record("include");
  const Invocation& invocation = situation.invocation;
  // With threads, --dryrun fails at random, and sccache builds by what it lists.
  if (!profile.text("threads").empty() && invocation.phase() != Phase::text &&
      has(situation.toolchain.toolkit.options, "t") && invocation.last("threads") == nullptr &&
      invocation.last("dryrun") == nullptr) {
    draft.before.push_back("--threads=" + profile.text("threads"));
    record("threads");
  }
  if (!situation.launcher.empty()) record("launcher");
  if (!situation.cache_stamp.empty()) {
    append(draft.after, {"-include", as_list_item(situation.cache_stamp)});
    draft.reasons.push_back(
        {"cache-stamp", "ccache is shown a digest of all that nvccw adds to the compile"});
  }
}

}  // namespace nvccw
