#pragma once

#include <optional>
#include <set>

#include "config/profile/profile.hpp"
#include "driver/command/build_command.hpp"
#include "driver/compile/stale_inputs.hpp"
#include "driver/machine/project_survey.hpp"
#include "driver/os/process.hpp"
#include "driver/repairs/table.hpp"
#include "driver/rounds/files/round_folder.hpp"
#include "driver/rounds/files/tool_role.hpp"
#include "driver/rounds/next_round.hpp"
#include "driver/rounds/round_judge.hpp"
#include "driver/speed/progress.hpp"

namespace nvccw {

struct RoundPlan {
  BuildCommand command;
  Profile profile;
  Changes changes;
  std::optional<Toolkit> toolkit;  // known where it is pinned or moved, or a cure concerns it
  bool is_build = false;           // by the table of builds, or by the user's word
  bool is_repeat = false;
  Words renewed_packages;  // an earlier round has installed them, and this one must again
  bool may_add_ports = true;
  Words checks;  // see RoundSettings
  bool is_fast = false;
  bool takes_timings = false;
  fs::path cache;  // the one that --fast has chosen, where the profile names none

  [[nodiscard]] bool chooses_toolkit() const {
    return !profile.toolkit.empty() || !changes.toolkit.empty();
  }
};

// How a round keeps its files apart from those that do not fit it.
struct FileRules {
  LedgerPage draft;
  ChosenToolkit toolkit;
  LinkRules links;
  ToolRules tools;
  std::set<fs::path> output_folders;  // as far as they are known before it
};

struct Round : FailedRound {
  os::ExitStatus status;
  os::Environment environment;  // the command's, less what only watches it
  bool has_started = true;
  bool is_unread = false;  // its messages went straight to a terminal
  bool ends_mid_line = false;
  bool has_spent_input = false;
  std::vector<UsageSample> usage;

  std::vector<fs::path> inputs;          // of its compiles
  Words written_names;                   // of their outputs, also those in folders that have gone
  std::vector<fs::path> made;            // the files that its compilers and linkers have left
  bool has_compiled = false;             // it has started one of those, if only for a check
  std::string failed_outputs;            // see Journal::note_failed_output()
  std::vector<ProjectSurvey> surveys;    // of the packages that an installer has built
  std::vector<fs::path> configure_logs;  // those that it has written
  std::vector<fs::path> configured;
  std::vector<SeenConfigure> own_configures;
  std::vector<AsideFile> stale;  // those that were kept out of it, or shown to make as old
  // Prebuilt objects that were shown to make as old, although they have changed since its last
  // build.
  std::vector<fs::path> hidden_from_make;
};

// Without interception, a facade has to reach nvcc.
RoundSetup set_up_round(const Machine& machine, const RoundPlan& plan, const ChosenToolkit& toolkit,
                        bool is_intercepted);

// Runs the command once, and gives its page to `enter`. `machine` is one that is not activated.
Round run_round(const Machine& machine, const RoundPlan& plan, const FileRules& rules,
                const std::function<void(const Round&, LedgerPage)>& enter);

}  // namespace nvccw
