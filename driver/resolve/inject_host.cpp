#include <fmt/format.h>

#include "driver/invocation/quoting.hpp"
#include "driver/resolve/inject.hpp"

namespace nvccw {
namespace {

std::string describe_compiler(const HostCompiler& compiler) {
  const std::string name = compiler.family.empty() ? "" : compiler.name() + ", ";
  return fmt::format("{} ({}{})", compiler.program.string(), name, compiler.origin);
}

std::string describe_standing(const Candidate& candidate) {
  switch (candidate.standing) {
    case Standing::chosen:
      return candidate.why.empty() ? "chosen: it passes the trial"
                                   : "chosen: it compiles, and none links: " + candidate.why;
    case Standing::failed_compile:
      return "rejected: the trial compile fails: " + candidate.why;
    case Standing::failed_link:
      return "rejected: the trial link fails: " + candidate.why;
    case Standing::no_verdict:
      return "no verdict: " + candidate.why;
    case Standing::not_tried:
      return "not tried: the profile names a compiler";
    case Standing::broken:
      return "rejected: it " + candidate.why;
    default:
      return "rejected: " + candidate.why;
  }
}

void add_host_reasons(const HostChoice& host, Draft& draft) {
  for (const auto& candidate : host.candidates) {
    draft.reasons.push_back(
        {"host", describe_compiler(candidate.compiler) + " " + describe_standing(candidate)});
  }
  if (!host.untried.empty()) {
    draft.reasons.push_back({"host", "ranked lower, and not tried: " + join(host.untried, ", ")});
  }
  const Candidate* chosen = host.chosen();
  if (chosen == nullptr) {
    draft.reasons.push_back({"host", "no compiler passes, so the command runs as given"});
    return;
  }
  if (chosen->compiler.origin == cxx_driver_origin) {
    draft.reasons.push_back({"c-driver", "a C driver links without the C++ library"});
  }
  if (!host.linker.empty()) {
    draft.reasons.push_back(
        {"newer-linker", host.linker.string() + " still links: its objects need its C++ library"});
  }
  if (!host.overlay.empty()) {
    draft.reasons.push_back({"math-overlay", "glibc and the toolkit both declare " +
                                                 join(chosen->clashing_names, ", ")});
  }
}

// The last -ccbin is replaced where it stands. nvcc would warn about any other.
void set_ccbin(const Invocation& invocation, const fs::path& program, Draft& draft) {
  const Words words{"-ccbin", program.string()};
  const Argument* last = invocation.last(Role::host_compiler);
  if (last == nullptr) append(draft.before, words);
  for (size_t i = 0; i < invocation.arguments.size(); ++i) {
    const Argument& argument = invocation.arguments[i];
    if (argument.is(Role::host_compiler)) draft.replaced[i] = &argument == last ? words : Words{};
  }
}

// With none that passes, a compiler that the profile names is still the one to fail with.
const Candidate* candidate_to_run(const HostChoice& host) {
  if (host.chosen() != nullptr) return host.chosen();
  for (const auto& candidate : host.candidates) {
    if (candidate.compiler.origin == "profile" && candidate.standing != Standing::other_target) {
      return &candidate;
    }
  }
  return &host.candidates.front();
}

bool asks_for_host_role(const Situation& situation) {
  const Argument* named = situation.invocation.last(Role::host_compiler);
  return names_host_role(named == nullptr ? situation.environment.get("NVCC_CCBIN") : named->value);
}

}  // namespace

void inject_host(const Situation& situation, Draft& draft) {
  const HostChoice& host = situation.toolchain.host;
  add_host_reasons(host, draft);
  const Candidate* used = candidate_to_run(host);
  const HostCompiler& compiler = used->compiler;
  const HostCompiler& incumbent = host.candidates.front().compiler;
  if (used != &host.candidates.front()) {
    set_ccbin(situation.invocation, host.dispatcher.empty() ? compiler.program : host.dispatcher,
              draft);
    if (incumbent.origin != "nvcc's default" && compiler.origin != cxx_driver_origin &&
        compiler.program != incumbent.program) {
      draft.notice = fmt::format("nvccw: using {} in place of {}; nvccw plan says why\n",
                                 compiler.program.string(), incumbent.program.string());
    }
  } else if (asks_for_host_role(situation) && incumbent.origin == "nvcc's default") {
    set_ccbin(situation.invocation, cxx_driver_for(compiler.program), draft);
  }
  // Left to itself, nvcc can get from an x86 cl to its x64 sibling.
  if (used->standing == Standing::other_target) return;
  append(draft.before, compiler.nvcc_flags);
  for (const auto& [name, value] : compiler.environment) draft.environment[name] = value;
  if (!host.overlay.empty()) append(draft.before, {"-isystem", as_list_item(host.overlay)});
}

}  // namespace nvccw
