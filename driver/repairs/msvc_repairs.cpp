#include "driver/repairs/msvc_repairs.hpp"

#include "driver/invocation/quoting.hpp"
#include "driver/machine/msvc/compilers.hpp"
#include "driver/os/platform.hpp"
#include "driver/repairs/msvc_flags.hpp"
#include "driver/repairs/msvc_long_command.hpp"

namespace nvccw {
namespace {

std::string use_conforming_preprocessor(const Situation& situation, Draft& draft) {
  const Candidate* chosen = situation.toolchain.host.chosen();
  const auto has_decided = [](const Argument& argument) {
    return contains(argument.words.back(), "Zc:preprocessor") ||
           contains(argument.words.back(), "CCCL_IGNORE_MSVC_TRADITIONAL_PREPROCESSOR");
  };
  if (chosen == nullptr || !chosen->compiler.needs_conforming_preprocessor ||
      std::ranges::any_of(situation.invocation.arguments, has_decided) ||
      contains(situation.environment.get("CL") + situation.environment.get("_CL_"),
               "Zc:preprocessor")) {
    return {};
  }
  draft.before.push_back(for_host_compiler("/Zc:preprocessor"));
  return "the CCCL headers of " + situation.toolchain.toolkit.name() +
         " reject cl's traditional preprocessor";
}

// nvcc refuses --use-local-env beside --force-cl-env-setup, and old ones any option given twice.
std::string settle_environment_options(const Situation& situation, Draft& draft) {
  const Invocation& invocation = situation.invocation;
  const auto is_cl_version = [](const auto& word) { return word.starts_with("--cl-version="); };
  if (!has(draft.before, msvc::local_environment_flag)) return {};
  if (invocation.last("force-cl-env-setup") != nullptr) {
    std::erase(draft.before, msvc::local_environment_flag);
    std::erase_if(draft.before, is_cl_version);
    return "the command asks nvcc to run the vcvars script";
  }
  if (invocation.last("use-local-env") != nullptr) {
    std::erase(draft.before, msvc::local_environment_flag);
  }
  const auto ours = std::ranges::find_if(draft.before, is_cl_version);
  const Argument* given = invocation.last("cl-version");
  if (ours == draft.before.end() || given == nullptr) return {};
  const std::string needed = std::move(*ours);
  draft.before.erase(ours);
  if (needed == "--cl-version=" + given->value) return {};
  draft.replaced[static_cast<size_t>(given - invocation.arguments.data())] = {needed};
  return "the compiler in use needs " + needed;
}

template <auto Apply>
std::string on_windows(const Situation& situation, Draft& draft) {
  return os::is_windows ? Apply(situation, draft) : std::string();
}

}  // namespace

std::vector<Repair> msvc_repairs() {
  return {
      {"cl-flags", "Passes cl's flags, such as /MD and /EHsc, to cl", on_windows<pass_cl_flags>},
      {"cl-preprocessor", "Adds /Zc:preprocessor where the toolkit's headers demand it",
       use_conforming_preprocessor},
      {"cl-options", "Makes the command's --cl-version and its kin fit the cl in use",
       settle_environment_options},
      {"long-command", "Moves arguments to options files where Windows' limit would be passed",
       on_windows<shorten_command>},
  };
}

}  // namespace nvccw
