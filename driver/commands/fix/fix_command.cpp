#include "driver/commands/fix/fix_command.hpp"

#include <fmt/format.h>

#include <iostream>

#include "config/values.hpp"
#include "driver/commands/fix/needs.hpp"
#include "driver/explain/host_finding.hpp"
#include "driver/os/files.hpp"
#include "driver/os/platform.hpp"
#include "driver/resolve/choose_host.hpp"
#include "driver/resolve/choose_toolkit.hpp"

namespace nvccw {
namespace {

class Fixer {
 public:
  Fixer(const Machine& machine, const CommandInput& input)
      : machine_(machine), input_(input), profile_(load_profile(machine.state)) {}

  void run() {
    if (input_.has_option("toolkit")) {
      const Installation asked = toolkit_installation(input_.options.at("toolkit"), {});
      use_toolkit(std::string(between(asked.what, " ", " ")));
    }
    if (!obtain_toolkit() || !obtain_compiler()) return;
    os::print(fmt::format("{}{} works with {}.\n", has_installed_ ? "" : "Nothing is missing: ",
                          toolchain_.toolkit.name(), toolchain_.host.chosen()->compiler.name()));
    say_how_to_select();
  }

 private:
  void use_toolkit(const std::string& value) {
    profile_.settings["toolkit"] = {{value}, "nvccw fix"};
  }

  // Nothing when there is none, or none of the release that is named.
  [[nodiscard]] std::optional<Toolchain> installed_toolkit(const Profile& profile) const {
    try {
      return choose_toolkit(machine_, profile, {});
    } catch (const Failure& failure) {
      const std::string& code = failure.finding().code;
      if (code == "no-toolkit" ||
          (code == "toolkit-not-installed" && !is_path_value(profile.text("toolkit"))))
        return {};
      throw;
    }
  }

  // These two are false when a dry run cannot see further.
  bool obtain_toolkit() {
    const auto found = installed_toolkit(profile_);
    if (found && found->toolkit.missing.empty()) {
      toolchain_ = *found;
      return true;
    }
    const std::string wanted =
        found ? found->toolkit.version.release().text() : profile_.text("toolkit");
    const Installation toolkit = toolkit_installation(wanted, find_gpus(machine_));
    const std::string why =
        found ? fmt::format("{} in {} lacks {}", found->toolkit.name(),
                            found->toolkit.root.string(), found->toolkit.missing.front().name)
        : wanted.empty() ? "There is no CUDA toolkit"
                         : toolkit.what + " is not installed";
    if (!offer(why, toolkit)) {
      os::print("Whether a compiler is needed too shows once the toolkit is there.\n");
      return false;
    }
    const fs::path prefix = prefix_of(toolkit, machine_);
    use_toolkit((os::is_windows ? prefix / "Library" : prefix).string());
    toolchain_ = choose_toolkit(machine_, profile_, {});
    return true;
  }

  bool choose_compiler() {
    try {
      toolchain_.host = choose_host(machine_, profile_, {}, toolchain_);
    } catch (const Failure& failure) {
      if (failure.finding().code != "host-not-installed" || os::is_windows) throw;
    }
    return toolchain_.host.chosen() != nullptr;
  }

  bool obtain_compiler() {
    if (choose_compiler()) return true;
    const std::string named = profile_.text("host");
    const bool is_named_but_unfit = !named.empty() && !toolchain_.host.candidates.empty();
    if (os::is_windows || is_named_but_unfit) fail_without_compiler();
    const auto accepted = named.starts_with("clang") ? HostLimits(toolchain_.toolkit).range("clang")
                                                     : wanted_host_versions(toolchain_);
    const std::string why = named.empty()
                                ? toolchain_.toolkit.name() + " can use no compiler on this machine"
                                : "The profile names " + named + ", which is not installed";
    if (!offer(why, compiler_installation(named, accepted))) return false;
    if (!choose_compiler()) fail_without_compiler();
    return true;
  }

  [[noreturn]] void fail_without_compiler() const {
    Finding finding = no_host_finding(toolchain_, profile_, Distribution::of_this_machine());
    std::erase_if(finding.help,
                  [](const std::string& help) { return help.ends_with("nvccw fix"); });
    if (finding.help.empty()) finding.help = {"use a newer toolkit: nvccw fix --toolkit newest"};
    throw Failure(finding);
  }

  // False in a dry run. Throws a Failure when the user declines.
  bool offer(const std::string& why, const Installation& installation) {
    Words command = install_command(installation, machine_);
    for (auto& word : command) word = os::quote_for_shell(word);
    os::print(fmt::format("{}. This installs {} from conda-forge, without root:\n  {}\n", why,
                          installation.what, join(command, " ")));
    if (input_.has_option("dry-run")) return false;
    require_installer(machine_);
    if (!input_.has_option("yes")) ask_consent();
    install(installation, machine_);
    has_installed_ = true;
    return true;
  }

  static void ask_consent() {
    os::print("Go ahead? [y/N] ");
    std::string answer;
    if (!std::getline(std::cin, answer)) os::print("\n");
    if (has(Words{"y", "yes"}, to_lower(trim(answer)))) return;
    throw Failure({.code = "fix-failed",
                   .summary = "nothing was installed, as the answer was not yes",
                   .help = {"to install without being asked: nvccw fix --yes"}});
  }

  void say_how_to_select() const {
    const auto usual = installed_toolkit(load_profile(machine_.state));
    const Toolkit& toolkit = toolchain_.toolkit;
    if (usual && os::is_same_file(usual->toolkit.nvcc, toolkit.nvcc)) return;
    const bool is_ambiguous =
        usual && usual->toolkit.version.release() == toolkit.version.release();
    os::print(fmt::format(
        "To use it, put this in nvccw.toml{}:\n  toolkit = {}\n",
        is_ambiguous ? " and run nvccw trust" : "",
        Json(is_ambiguous ? profile_.text("toolkit") : toolkit.version.release().text()).dump()));
  }

  const Machine& machine_;
  const CommandInput& input_;
  Profile profile_;
  Toolchain toolchain_;
  bool has_installed_ = false;
};

}  // namespace

int run_fix(const Machine& machine, const CommandInput& input) {
  Fixer(machine, input).run();
  return 0;
}

}  // namespace nvccw
