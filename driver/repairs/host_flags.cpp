#include "driver/repairs/host_flags.hpp"

#include "driver/invocation/quoting.hpp"
#include "driver/os/platform.hpp"

namespace nvccw {
namespace {

// How gcc's and clang's flags begin, from the option summaries in their manuals.
constexpr std::array host_flag_prefixes{"-f",
                                        "-W",
                                        "-m",
                                        "-O",
                                        "-g1",
                                        "-g2",
                                        "-g3",
                                        "-g0",
                                        "-ggdb",
                                        "-gdwarf",
                                        "-gsplit-dwarf",
                                        "-gz",
                                        "-gline-",
                                        "-pthread",
                                        "-pipe",
                                        "-pedantic",
                                        "-pie",
                                        "-no-pie",
                                        "-rdynamic",
                                        "-static",
                                        "-shared-lib",
                                        "-nostd",
                                        "-nodefaultlibs",
                                        "-stdlib=",
                                        "-specs=",
                                        "-isystem",
                                        "-iquote",
                                        "-idirafter",
                                        "-isysroot",
                                        "-B",
                                        "--sysroot",
                                        "--gcc-",
                                        "--target=",
                                        "--param",
                                        "--coverage"};
constexpr std::array flags_with_next_word{"-iquote",   "-idirafter", "-isysroot", "-B",
                                          "--sysroot", "--param",    "-mllvm"};

bool is_host_flag(std::string_view word) {
  return !word.starts_with("-Wl,") &&
         std::any_of(host_flag_prefixes.begin(), host_flag_prefixes.end(),
                     [&](const char* prefix) { return word.starts_with(prefix); });
}

}  // namespace

bool is_rejected_flag(const Situation& situation, const Argument& argument) {
  const std::string& word = argument.words.front();
  if (os::is_windows || argument.option != nullptr || !word.starts_with('-')) return false;
  // A toolkit newer than the option table lists its own options.
  return !has(situation.toolchain.toolkit.options, word.substr(1, word.find('=') - 1));
}

std::string pass_host_flags(const Situation& situation, Draft& draft) {
  const Invocation& invocation = situation.invocation;
  const auto& arguments = invocation.arguments;
  const bool is_forwarded = invocation.last("forward-unknown-to-host-compiler") != nullptr ||
                            invocation.last("forward-unknown-opts") != nullptr;
  Words passed;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i].words.front();
    const std::string& value = arguments[i].value;
    if (arguments[i].is(Role::dialect) && value.starts_with("gnu++") && !os::is_windows) {
      draft.replaced[i] = {"-std=c" + value.substr(3), for_host_compiler("-std=" + value)};
      passed.push_back("-std=" + value);
    }
    // nvcc takes -Ofast for its own -O even when it forwards the rest.
    if (!is_rejected_flag(situation, arguments[i]) || !is_host_flag(word) ||
        (is_forwarded && !word.starts_with("-O"))) {
      continue;
    }
    draft.replaced[i] = {for_host_compiler(word)};
    passed.push_back(word);
    if (has(flags_with_next_word, word) && i + 1 < arguments.size() &&
        arguments[i + 1].option == nullptr) {
      ++i;
      draft.replaced[i] = {for_host_compiler(arguments[i].words.front())};
    }
  }
  return passed.empty() ? "" : "nvcc rejects, and the host compiler gets: " + join(passed, " ");
}

}  // namespace nvccw
