#include "driver/speed/caches/cached_compile.hpp"

#include <filesystem>

#include "driver/os/files.hpp"
#include "driver/speed/caches/cache_choice.hpp"
#include "driver/speed/caches/ccache_store.hpp"
#include "driver/speed/caches/compile_key.hpp"
#include "driver/store/content_folders.hpp"

namespace nvccw {
namespace {

struct Headers {
  Words files;
  HeaderState state;
};

// The time that a file gets now, which is coarser than the clock's. Boost gives whole seconds.
std::filesystem::file_time_type time_of_new_file(const fs::path& file) {
  write_or_fail(file, "");
  return std::filesystem::last_write_time(file.native());
}

std::optional<Headers> ask_for_headers(const CompilerQuestions& questions,
                                       const CompileSteps& steps, const CompileKey& key,
                                       const fs::path& scratch) {
  const auto start = time_of_new_file(scratch / "clock");
  const auto files = questions.files_read(steps);
  if (!files) return {};
  const auto state = read_header_state(*files, steps, key.moving_folders());
  if (!state) return {};

  // A header that was written meanwhile may include one that is not in the list.
  const auto end = time_of_new_file(scratch / "clock");
  const auto is_new = [&](const std::string& file) {
    std::error_code ignored;
    const auto written = std::filesystem::last_write_time(file, ignored);
    return written > start && written <= end;
  };
  if (std::ranges::any_of(*files, is_new)) return {};
  return Headers{*files, *state};
}

// The list that the compiler has last given for this command holds while its state is the same.
// The entry has the state's digest in its first line, and a file in each other.
std::optional<Headers> find_headers(const CcacheStore& store, const CompilerQuestions& questions,
                                    const CompileSteps& steps, const CompileKey& key,
                                    const fs::path& scratch) {
  const Words& moving = key.moving_folders();
  const std::string list_key = "headers " + key.of_command();
  const Words lines =
      split_lines(without_placeholders(store.look_up(list_key).value_or(""), moving));
  if (lines.size() > 1) {
    const Words files(lines.begin() + 1, lines.end());
    const auto state = read_header_state(files, steps, moving);
    if (state && state->digest == lines.front()) return Headers{files, *state};
  }

  auto headers = ask_for_headers(questions, steps, key, scratch);
  if (headers) {
    store.put(list_key,
              headers->state.digest + "\n" + with_placeholders(join(headers->files, "\n"), moving));
  }
  return headers;
}

// Out of its direct mode, sccache preprocesses each pass. It does not see what `native` means, nor
// the programs behind a script or a link.
os::Command behind_sccache(const fs::path& sccache, const os::Command& compiler,
                           const std::string& toolchain, const fs::path& scratch) {
  const fs::path file = scratch / "toolchain";
  write_or_fail(file, toolchain);
  Words extra_files = split(compiler.environment.get("SCCACHE_EXTRAFILES"), ":");
  extra_files.push_back(file.string());
  return os::command_for(
      sccache, compiler.argv,
      compiler.environment.with(
          {{"SCCACHE_DIRECT", "false"}, {"SCCACHE_EXTRAFILES", join(extra_files, ":")}}));
}

// gcc takes a precompiled header without a word to the preprocessor, and so to sccache.
bool reads_only_headers(const CompilerQuestions& questions, const CompileSteps& steps) {
  const auto files = questions.files_read(steps);
  return files && read_header_state(*files, steps, {});
}

// Without paths, which differ between the members of a team.
std::string toolchain_of(const CompileSteps& steps, const fs::path& source) {
  Words facts = steps.words;
  std::erase_if(facts, [](const std::string& word) { return contains(word, "/"); });
  facts.push_back(digest_of_tools(steps, source));
  return digest(facts);
}

// ccache gives the compiler a file for its messages. An option of the command's own comes later,
// and so wins.
Words colour_options(const ObjectCompile& compile, const os::Environment& environment) {
  const std::string terminal = environment.get("TERM");
  const bool shows_colour =
      os::is_terminal(os::Stream::error) && !terminal.empty() && terminal != "dumb";
  if (compile.is_nvcc || !shows_colour) return {};
  return {"-fdiagnostics-color=always"};
}

}  // namespace

CachedCompile::CachedCompile(const fs::path& cache, const os::Command& compiler,
                             const ObjectCompile& compile)
    : command_(os::command_for(compiler.program, compile.arguments, compiler.environment)) {
  // A temp folder that is full or takes no links costs the cache, and not the compile.
  try {
    go_behind(cache, compile);
  } catch (const std::exception&) {
    job_.reset();
  }
  if (!job_) append(command_.argv, compile.lean_options);
}

void CachedCompile::go_behind(const fs::path& cache, const ObjectCompile& compile) {
  const os::Environment environment = command_.environment;
  const auto words = sort_words(compile, environment);
  if (!words || has_unseen_effects(words->options, {}, environment)) return;

  const fs::path& scratch =
      scratch_.emplace(os::unused_name_in(os::usable_temp_folder(environment))).path();
  const CompilerQuestions questions(command_, *words, compile.is_nvcc, scratch);
  const auto steps = questions.steps();
  if (!steps || has_unseen_effects({}, *steps, environment)) return;

  if (!is_ccache(cache)) {
    if (compile.is_nvcc || reads_only_headers(questions, *steps))
      command_ = behind_sccache(cache, command_, toolchain_of(*steps, words->source), scratch);
    return;
  }

  const CcacheStore store(cache, environment, scratch);
  const CompileKey key(compile, *words, *steps);
  const auto headers = find_headers(store, questions, *steps, key, scratch);
  if (!headers) return;

  EntryJob& job = job_.emplace(EntryJob{.command = store.compiler_prefix(),
                                        .own_settings = store.own_settings(),
                                        .object = words->object.string(),
                                        .dependency_file = words->dependency_file.string(),
                                        .moving_folders = key.moving_folders(),
                                        .files_read = headers->files,
                                        .versions = headers->state.versions});
  const Words colour = colour_options(compile, environment);
  job.command.push_back(command_.program.string());
  append(job.command, colour);
  append(job.command, compile.arguments);
  append(job.command, compile.lean_options);
  append(job.command, key.renaming_options(headers->state));
  leave_job(scratch, job);
  command_ = store.command_for("object " + key.of_object(headers->state) + join(colour, ""));
}

CacheOutcome CachedCompile::finish() const {
  if (!job_ || !scratch_) return CacheOutcome::unknown;
  if (has_job_succeeded(scratch_->path())) return CacheOutcome::miss;
  if (unpack_entry(scratch_->path(), *job_)) return CacheOutcome::hit;
  return CacheOutcome::unknown;
}

}  // namespace nvccw
