#include "driver/speed/caches/compile_key.hpp"

#include <boost/filesystem/operations.hpp>
#include <set>

#include "driver/os/files.hpp"
#include "driver/speed/caches/cache_choice.hpp"

namespace nvccw {
namespace {

// Changes with the layout of an entry, with what a key holds, and when stored objects may be wrong.
constexpr const char* key_format = "nvccw 3";

// Two builds of a compiler differ in their size or their first pages, which hold the build's id
// and the addresses of all sections. Whole programs would be 150 MB for each compile.
constexpr size_t telling_part_of_a_program = size_t{256} << 10U;

bool has_debug_information(const Words& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    if (starts_with_any(word, {"-debug-info-kind", "-generate-line-info"})) return true;
    return word.starts_with("-g") && !starts_with_any(word, {"-g0", "-gno-"});
  });
}

std::string digest_of_tool(const fs::path& file) {
  const std::string start = os::read_file(file, telling_part_of_a_program).value_or("");
  if (!start.starts_with("\177ELF")) return digest_of_bytes(os::read_file(file).value_or(""));

  boost::system::error_code ignored;
  return digest({start, std::to_string(fs::file_size(file, ignored))});
}

}  // namespace

bool has_unseen_effects(const Words& options, const CompileSteps& steps,
                        const os::Environment& environment) {
  const CacheTable& table = cache_table();
  const auto is_set = [&](const std::string& name) { return !environment.get(name).empty(); };
  const auto changes_driver = [&](const std::string& word) {
    return has(table.uncached_driver_options, word.substr(0, word.find('=')));
  };
  const auto is_unseen = [&](const std::string& word) {
    return starts_with_any(word, table.uncached_option_starts) ||
           contains_any(word, table.words_with_unseen_input);
  };

  Words words = options;
  append(words, steps.words);
  // -Wp, and its kin hold lists of options.
  append(words, split(join(words, ","), ","));
  return std::ranges::any_of(table.uncached_variables, is_set) ||
         std::ranges::any_of(options, changes_driver) || std::ranges::any_of(words, is_unseen);
}

std::string digest_of_tools(const CompileSteps& steps, const fs::path& source) {
  Words digests = texts_of(steps.tools, digest_of_tool);

  // As in -specs=FILE and -fsanitize-ignorelist=FILE.
  std::set<std::string> seen;
  for (size_t i = 1; i < steps.words.size(); ++i) {
    if (steps.words[i].starts_with("-D") || steps.words[i - 1] == "-D") continue;

    for (const std::string& piece : split(steps.words[i], ",=")) {
      if (seen.insert(piece).second && os::is_file(piece) && !os::is_same_file(piece, source))
        digests.push_back(digest_of_tool(piece));
    }
  }
  return digest(digests);
}

CompileKey::CompileKey(const ObjectCompile& compile, const CompileWords& words,
                       const CompileSteps& steps)
    : compile_(compile),
      words_(words),
      steps_(steps),
      source_(fs::absolute(words.source, compile.working_folder).lexically_normal()),
      has_debug_information_(has_debug_information(steps.words)) {
  Words facts = steps.words;
  append(facts, steps.search_folders);
  folders_ = find_moving_folders(source_, compile.working_folder, facts);
  for (const MovingFolder& folder : folders_) paths_.push_back(folder.path);

  // gcc names a system header by its real path where that is the shorter.
  for (const std::string& folder : steps.search_folders) {
    const std::string real = os::real_path(folder).string();
    if (folder.starts_with('/') && real.size() < folder.size()) facts.push_back(real);
  }

  append(facts, words.options);
  append(facts, {key_format, digest_of_tools(steps, words.source)});
  if (compile.is_fast) facts.emplace_back("fast");
  if (compile.may_be_lean) facts.emplace_back("lean " NVCCW_VERSION);
  command_ = digest_of_bytes(with_placeholders(join(facts, "\n"), paths_));
}

bool CompileKey::may_rename(const MovingFolder& folder, const HeaderState& headers) const {
  const bool has_prefix_maps =
      steps_.gcc >= Version::parse("8") || steps_.clang >= Version::parse("10");
  if (!has_prefix_maps || folder.is_quoted_in(steps_.words)) return false;
  if (folder.kind == MovingFolder::Kind::temporary) return true;
  if (folder.holds(source_.string())) return false;

  const auto may_need_its_path = [&](const std::string& file) {
    return folder.holds(file) && !contains_any("/" + folder.name + file.substr(folder.path.size()),
                                               cache_table().headers_with_paths_in_messages);
  };
  if (std::ranges::any_of(headers.using_own_path, may_need_its_path)) return false;
  if (!has_debug_information_) return true;

  // Python gives -g to the C++ of every extension, whether or not anyone will debug it.
  const auto is_pythons = [](const std::string& path) {
    return contains(path, "/include/python3");
  };
  const auto holds_source = [&](const MovingFolder& other) {
    return other.holds(source_.string());
  };
  return std::ranges::any_of(folders_, holds_source) ||
         (!compile_.is_nvcc && std::ranges::any_of(steps_.words, is_pythons));
}

std::string CompileKey::of_object(const HeaderState& headers) const {
  Words facts = words_.dependency_options;

  // nvcc gives each relocatable object a name of its own, and a link takes no name twice.
  const bool is_relocatable = has(steps_.words, "-D__CUDACC_RDC__");
  if (!words_.dependency_file.empty() || is_relocatable) facts.push_back(words_.object.string());
  if (has_debug_information_ || is_relocatable) facts.push_back(compile_.working_folder.string());

  Words key{command_, headers.digest, with_placeholders(join(facts, "\n"), paths_)};
  for (const MovingFolder& folder : folders_) {
    if (may_rename(folder, headers)) {
      key.push_back(folder.name);
    } else {
      key.push_back(folder.path);
    }
  }
  return digest(key);
}

Words CompileKey::renaming_options(const HeaderState& headers) const {
  Words options;
  for (const MovingFolder& folder : folders_) {
    if (!may_rename(folder, headers)) continue;

    std::string option = "-ffile-prefix-map=" + folder.path + "=" + folder.name;
    if (compile_.is_nvcc) option.insert(0, "-Xcompiler=");

    // gcc tries the last map first, and an inner folder must have its turn before the outer.
    options.insert(options.begin(), option);
  }
  return options;
}

}  // namespace nvccw
