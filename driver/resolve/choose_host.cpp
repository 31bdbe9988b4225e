#include "driver/resolve/choose_host.hpp"

#include <fmt/format.h>

#include "config/values.hpp"
#include "driver/machine/gnu_compilers.hpp"
#include "driver/machine/msvc/msvc.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "driver/resolve/judge.hpp"
#include "driver/resolve/substitutes.hpp"
#include "shims/dispatcher.hpp"
#include "shims/overlay.hpp"

namespace nvccw {
namespace {

bool is_same_compiler(const HostCompiler& one, const HostCompiler& other) {
  return one.version == other.version && one.environment == other.environment &&
         one.problem == other.problem &&
         os::is_same_file(cxx_driver_for(one.program), cxx_driver_for(other.program));
}

// Only some releases read it, and those that do carry its name.
bool reads_ccbin_variable(const Toolkit& toolkit) {
  return os::search_file(toolkit.nvcc, "NVCC_CCBIN", 0, [](auto) { return true; }).has_value();
}

class HostChooser {
 public:
  HostChooser(const Machine& machine, const Profile& profile, const Request& request,
              const Toolchain& toolchain)
      : machine_(machine),
        profile_(profile),
        request_(request),
        toolkit_(toolchain.toolkit),
        judge_(machine, profile, request, toolchain),
        context_{request.host_flags, profile.text("sdk")} {}

  HostChoice choose() && {
    find_incumbent();
    const bool is_named = !spelling_.empty();
    const bool profile_names = !profile_.text("host").empty();
    if (is_named || !profile_names) {
      try_incumbent();
    } else {
      choice_.candidates = {judge_.screen(incumbent_)};
    }
    const Standing standing = choice_.candidates.front().standing;
    const bool is_settled = standing == Standing::chosen || standing == Standing::no_verdict;
    const bool is_fixed =
        is_named && profile_.flag("strict") && incumbent_.problem != host_is_nvccw;
    if (!is_settled && !is_fixed && !try_cxx_driver()) {
      try_substitutes(profile_names ? named_by_profile() : installed_substitutes());
    }
    // A link failure that all share is not the compiler's.
    for (auto& candidate : choice_.candidates) {
      if (choice_.chosen() == nullptr && candidate.standing == Standing::failed_link) {
        candidate.standing = Standing::chosen;
      }
    }
    if (const Candidate* chosen = choice_.chosen()) equip(*chosen);
    return std::move(choice_);
  }

 private:
  [[nodiscard]] HostCompiler identify(const std::string& name, const std::string& origin) const {
    HostCompiler compiler = identify_host(machine_, name, toolkit_.search_path, context_);
    compiler.origin = origin;
    return compiler;
  }

  void find_incumbent() {
    spelling_ = request_.host;
    std::string origin = spelling_.empty() ? "nvcc's default" : request_.host_origin;
    const std::string variable = machine_.environment().get("NVCC_CCBIN");
    if (spelling_.empty() && !variable.empty() && !names_host_role(variable) &&
        reads_ccbin_variable(toolkit_)) {
      spelling_ = variable;
      origin = "NVCC_CCBIN";
    }
    incumbent_ = identify(spelling_, origin);
    if (incumbent_.family == "msvc") incumbent_ = fit_msvc(incumbent_, toolkit_);
  }

  // It gets its trial whatever the version checks say: the command's flags may lift them.
  void try_incumbent() {
    const Candidate screened = judge_.screen(incumbent_);
    if (has(std::array{host_is_absent, host_is_nvccw, host_is_silent}, incumbent_.problem)) {
      choice_.candidates = {screened};
      return;
    }
    if (!incumbent_.target.empty() && incumbent_.target != wanted_target()) {
      choice_.candidates = {for_other_target(incumbent_)};
      return;
    }
    Candidate tried = judge_.compile(incumbent_, spelling_);
    if (tried.standing != Standing::chosen && screened.standing != Standing::not_tried) {
      tried = screened;
    }
    if (tried.standing == Standing::chosen && request_.links) check_link(tried, spelling_);
    choice_.candidates = {tried};
  }

  void check_link(Candidate& candidate, const Judge::Spelling& spelling = {}) const {
    const Verdict verdict = judge_.link(candidate.compiler, spelling);
    if (verdict.outcome != Outcome::failed) return;
    candidate.standing = Standing::failed_link;
    candidate.why = verdict.evidence;
  }

  // Given gcc-12, nvcc links with it, and so without the C++ library. True settles the choice.
  bool try_cxx_driver() {
    const fs::path driver = cxx_driver_for(incumbent_.program);
    const Candidate first = choice_.candidates.front();
    if (first.standing != Standing::failed_link || spelling_.empty() || os::is_folder(spelling_) ||
        driver == incumbent_.program) {
      return false;
    }
    if (!profile_.allows_repair("c-driver")) return true;
    Candidate sibling = first;
    sibling.compiler = identify(driver.string(), std::string(cxx_driver_origin));
    sibling.standing = Standing::chosen;
    sibling.why.clear();
    if (sibling.compiler.version != incumbent_.version) return false;
    check_link(sibling);
    choice_.candidates.push_back(sibling);
    return sibling.standing == Standing::chosen;
  }

  [[nodiscard]] std::vector<HostCompiler> all_installed() const {
    auto compilers = find_host_compilers(machine_, context_, toolkit_.search_path);
    rank_substitutes(compilers, incumbent_);
    return compilers;
  }

  [[nodiscard]] std::vector<HostCompiler> installed_substitutes() const {
    std::vector<HostCompiler> preferred;
    if (!spelling_.empty()) preferred.push_back(identify("", "nvcc's default"));
    const std::string named = machine_.environment().get("CUDAHOSTCXX");
    if (!named.empty() && !names_host_role(named))
      preferred.push_back(identify(named, "CUDAHOSTCXX"));
    for (auto& compiler : preferred) compiler.program = cxx_driver_for(compiler.program);
    std::erase_if(preferred, [](const auto& one) { return one.problem == host_is_absent; });
    append(preferred, all_installed());
    std::vector<HostCompiler> compilers;
    for (const auto& compiler : preferred) {
      const auto is_same = [&](const auto& other) { return is_same_compiler(compiler, other); };
      if (!is_same(incumbent_) && std::none_of(compilers.begin(), compilers.end(), is_same)) {
        compilers.push_back(compiler);
      }
    }
    // As a substitute it is pointed at the system's headers.
    if (incumbent_.own_sysroot && is_part_of_system(toolkit_)) {
      compilers.insert(compilers.begin(), incumbent_);
    }
    return compilers;
  }

  [[nodiscard]] std::vector<HostCompiler> named_by_profile() const {
    const std::string name = profile_.text("host");
    if (is_path_value(name)) return {identify(cxx_driver_for(name).string(), "profile")};
    std::vector<HostCompiler> compilers;
    Words found;
    for (auto& compiler : all_installed()) {
      found.push_back(fmt::format("found {} ({})", compiler.program.string(), compiler.name()));
      compiler.origin = "profile";
      if (answers_to(compiler, name)) compilers.push_back(std::move(compiler));
    }
    if (!compilers.empty()) return compilers;
    throw Failure({.code = "host-not-installed",
                   .summary = fmt::format("{}: no compiler on this machine is {}",
                                          profile_.origin("host"), name),
                   .notes = found,
                   .help = {"install it, name one that was found, or leave host out"}});
  }

  [[nodiscard]] Candidate try_substitute(const HostCompiler& compiler) const {
    Candidate candidate = judge_.screen(compiler);
    const bool is_named = compiler.origin == "profile";
    if (candidate.standing == Standing::broken) return candidate;
    // The profile may ask for a cross compiler, by its path or its full name.
    const bool may_cross = is_named && spelling_.empty() && !os::is_windows &&
                           (is_path_value(profile_.text("host")) ||
                            profile_.text("host") == compiler.program.filename());
    if (compiler.target != wanted_target() && !may_cross) return for_other_target(compiler);
    if (candidate.standing != Standing::not_tried && !is_named) return candidate;
    Candidate tried;
    for (const auto& way : fit_substitute(compiler, incumbent_, toolkit_, request_)) {
      // One that compiles is known already, and a link trial is the cheaper of the two.
      tried = {way, Standing::chosen};
      if (has_fallback()) check_link(tried);
      if (tried.standing == Standing::failed_link) continue;
      tried = judge_.compile(way);
      if (tried.standing == Standing::chosen) check_link(tried);
      if (tried.standing == Standing::chosen || tried.standing == Standing::no_verdict) break;
    }
    if (tried.standing != Standing::failed_compile || candidate.standing == Standing::not_tried) {
      return tried;
    }
    candidate.compiler = tried.compiler;
    return candidate;
  }

  [[nodiscard]] Candidate for_other_target(const HostCompiler& compiler) const {
    return {compiler, Standing::other_target,
            "it builds for " + compiler.target + ", not " + wanted_target()};
  }

  [[nodiscard]] bool has_fallback() const {
    return std::any_of(choice_.candidates.begin(), choice_.candidates.end(),
                       [](const auto& one) { return one.standing == Standing::failed_link; });
  }

  [[nodiscard]] std::string wanted_target() const {
    if (!os::is_windows) return incumbent_.target;
    // A cl for x86 in PATH is a mistake, unless the command asks for 32 bits.
    if (has(request_.trial_flags, "--machine=32")) return "x86-windows";
    const bool is_meant = !incumbent_.target.empty() && incumbent_.target != "x86-windows";
    return is_meant ? incumbent_.target : std::string(os::native_processor) + "-windows";
  }

  void try_substitutes(const std::vector<HostCompiler>& compilers) {
    for (const auto& compiler : compilers) {
      if (choice_.chosen() == nullptr) {
        choice_.candidates.push_back(try_substitute(compiler));
      } else {
        choice_.untried.push_back(compiler.program.string());
      }
    }
  }

  void equip(const Candidate& chosen) {
    if (!chosen.clashing_names.empty()) {
      choice_.overlay = publish_overlay(machine_.environment(), chosen.clashing_names);
    }
    if (!request_.links || !choice_.is_substitute() || os::is_windows) return;
    HostCommands commands{.compile = {chosen.compiler.program.string()}};
    HostCompiler linker = incumbent_;
    linker.program = cxx_driver_for(linker.program);
    // The profile's compiler gives way only to one that the user could not have had.
    const bool was_rejected = choice_.candidates.front().standing != Standing::not_tried;
    if (was_rejected && profile_.allows_repair("newer-linker") &&
        has_newer_library(incumbent_, chosen.compiler) &&
        judge_.link(linker).outcome == Outcome::passed) {
      choice_.linker = linker.program;
      commands.link = {linker.program.string()};
    } else {
      commands.link = commands.compile;
      append(commands.link, own_host_flags(chosen.compiler));
    }
    if (commands.link != commands.compile) {
      choice_.dispatcher = publish_dispatcher(machine_.state, commands);
    }
  }

  const Machine& machine_;
  const Profile& profile_;
  const Request& request_;
  const Toolkit& toolkit_;
  Judge judge_;
  HostContext context_;
  std::string spelling_;  // of the incumbent, as nvcc is given it
  HostCompiler incumbent_;
  HostChoice choice_;
};

}  // namespace

const Candidate* HostChoice::chosen() const {
  for (const auto& candidate : candidates) {
    if (candidate.standing == Standing::chosen) return &candidate;
  }
  return nullptr;
}

HostChoice choose_host(const Machine& machine, const Profile& profile, const Request& request,
                       const Toolchain& toolchain) {
  return HostChooser(machine, profile, request, toolchain).choose();
}

Candidate judge_pair(const Machine& machine, const Profile& profile, const Request& request,
                     const Toolchain& toolchain, const HostCompiler& compiler) {
  const Judge judge(machine, profile, request, toolchain);
  Candidate candidate = judge.screen(compiler);
  if (candidate.standing != Standing::not_tried) return candidate;
  for (const auto& way : fit_substitute(compiler, {}, toolchain.toolkit, request)) {
    candidate = judge.compile(way);
    if (candidate.standing != Standing::chosen) continue;
    const Verdict link = request.links ? judge.link(way) : Verdict{};
    if (link.outcome != Outcome::failed) break;
    candidate.standing = Standing::failed_link;
    candidate.why = link.evidence;
  }
  return candidate;
}

}  // namespace nvccw
