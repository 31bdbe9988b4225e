#include "driver/invocation/architecture.hpp"
#include "driver/invocation/quoting.hpp"
#include "driver/invocation/tokens.hpp"
#include "driver/os/files.hpp"
#include "driver/resolve/toolchain.hpp"

namespace nvccw {
namespace {

struct ToolchainFlag {
  std::string_view prefix;
  bool names_path = false;
  bool may_stand_apart = false;  // its value may be the next word
};

// Host flags that can decide whether a compiler works, from the manuals of gcc, clang and cl.
constexpr auto toolchain_flags = std::to_array<ToolchainFlag>({
    {"--sysroot=", true},
    {"--sysroot", true, true},
    {"-isysroot", true, true},
    {"--gcc-toolchain=", true},
    {"--gcc-install-dir=", true},
    {"-B", true, true},
    {"-specs=", true},
    {"--config=", true},
    {"-stdlib++-isystem", true, true},
    {"--target="},
    {"-target", false, true},
    {"-stdlib="},
    {"-std="},
    {"-nostdinc"},
    {"-m32"},
    {"-fgnuc-version="},
    {"/std:"},
    {"-std:"},
    {"/Zc:preprocessor"},
    {"-Zc:preprocessor"},
});

// Those that switch library headers or version checks.
constexpr std::array toolchain_macros{
    "_GNU_SOURCE",  "_DEFAULT_SOURCE", "_ISOC",       "__STRICT_ANSI__", "__NV_",
    "__GNUC",       "_Float",          "_ALLOW_",     "_LIBCPP_",        "_BITS_FLOATN_H",
    "CCCL_IGNORE_", "_GLIBCXX_USE_",   "__STDC_WANT_"};

bool is_toolchain_macro(std::string_view definition) {
  return std::any_of(toolchain_macros.begin(), toolchain_macros.end(),
                     [&](const char* prefix) { return definition.starts_with(prefix); });
}

// A trial runs in another folder, and its verdict serves other folders.
std::string anchored(const std::string& path) {
  return fs::path(path).is_relative() && os::path_exists(path) ? fs::absolute(path).string() : path;
}

Words select_toolchain_flags(const Words& words) {
  // Without the standard folders, these are where the standard headers are.
  const bool names_headers = std::any_of(
      words.begin(), words.end(), [](const auto& word) { return word.starts_with("-nostdinc"); });
  Words selected;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto* known =
        std::find_if(toolchain_flags.begin(), toolchain_flags.end(),
                     [&](const ToolchainFlag& flag) { return word.starts_with(flag.prefix); });
    const ToolchainFlag header_folder{word.starts_with("-I") ? "-I" : "-isystem", true, true};
    const ToolchainFlag* flag = known != toolchain_flags.end() ? &*known : nullptr;
    if (names_headers && word.starts_with(header_folder.prefix)) flag = &header_folder;
    if (flag == nullptr) {
      const bool is_macro = word.starts_with("-D") || word.starts_with("-U");
      if (is_macro && is_toolchain_macro(word.substr(2))) selected.push_back(word);
    } else if (flag->may_stand_apart && word == flag->prefix && i + 1 < words.size()) {
      ++i;
      append(selected, {word, flag->names_path ? anchored(words[i]) : words[i]});
    } else {
      const std::string value = word.substr(flag->prefix.size());
      selected.push_back(std::string(flag->prefix) + (flag->names_path ? anchored(value) : value));
    }
  }
  return selected;
}

// What the host compiler will receive, once flags that nvcc does not know are passed on.
Words all_host_words(const Invocation& invocation) {
  Words words;
  for (const auto& argument : invocation.arguments) {
    if (argument.is(Role::host_options)) {
      append(words, host_words(argument.value));
    } else if (argument.is(Role::macro) || argument.is("include-path") ||
               argument.is("system-include")) {
      for (const auto& item : list_items(argument.value)) {
        words.push_back("-" + std::string(argument.option->brief) + item);
      }
    } else if (argument.option == nullptr) {
      words.push_back(argument.words.front());
    }
  }
  return words;
}

Words own_trial_flags(const Invocation& invocation) {
  Words flags;
  for (const auto& argument : invocation.arguments) {
    if (!argument.is(Role::toolchain) || argument.words.front() == "-m64") continue;
    const std::string value =
        argument.is("libdevice-directory") ? anchored(argument.value) : argument.value;
    add_once(flags, "--" + std::string(argument.option->name) + (value.empty() ? "" : "=" + value));
  }
  std::erase(flags, "--machine=64");
  if (const Argument* dialect = invocation.last(Role::dialect)) {
    const std::string& value = dialect->value;
    flags.push_back("-std=" + (value.starts_with("gnu") ? "c" + value.substr(3) : value));
  }
  return flags;
}

Words architectures_for_other_toolkits(const Invocation& invocation, const Profile& profile) {
  const Phase phase = invocation.phase();
  if ((phase != Phase::text && phase != Phase::device_code) || invocation.is_relocatable() ||
      !profile.text("toolkit").empty() || !profile.allows_repair("other-toolkit")) {
    return {};
  }
  Words names;
  for (const auto& target : command_targets(invocation).value_or(GpuTargets{})) {
    add_once(names, target.source.text());
    add_once(names, target.code.text());
  }
  if (std::none_of(invocation.arguments.begin(), invocation.arguments.end(), names_architecture)) {
    names = profile.list("arch");
  }
  // An architecture that the profile maps to another is not built.
  for (const auto& pair : profile.list("arch_map")) {
    const std::string mapped(between(pair, "_", "="));
    std::erase_if(names, [&](const auto& name) { return name.ends_with("_" + mapped); });
  }
  return names;
}

}  // namespace

bool names_host_role(std::string_view value) {
  return to_lower(fs::path(std::string(value)).filename().string()).starts_with("nvccw");
}

Request request_for(const Invocation& invocation, const Profile& profile) {
  if (invocation.phase() == Phase::query) return {.needs_host = false, .links = false};
  Request request{.links = invocation.phase() == Phase::link,
                  .trial_flags = own_trial_flags(invocation),
                  .host_flags = select_toolchain_flags(all_host_words(invocation)),
                  .architectures = architectures_for_other_toolkits(invocation, profile)};
  for (const auto& flag : request.host_flags)
    request.trial_flags.push_back(for_host_compiler(flag));
  const Argument* host = invocation.last(Role::host_compiler);
  if (host == nullptr) return request;
  std::string name = host->value;
  std::erase(name, '"');
  if (names_host_role(name) && !os::is_folder(name)) return request;
  request.host = fs::path(name).has_parent_path() || os::is_folder(name) ? anchored(name) : name;
  request.host_origin = host->source == Source::prepend_variable  ? "NVCC_PREPEND_FLAGS"
                        : host->source == Source::append_variable ? "NVCC_APPEND_FLAGS"
                        : host->source == Source::profile         ? "the profile's flags"
                        : host->in_file                           ? "an options file"
                                                                  : "-ccbin";
  return request;
}

}  // namespace nvccw
