#include "driver/rounds/next_round.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/os/terminal.hpp"
#include "driver/repairs/table.hpp"

namespace nvccw {
namespace {

std::string text_of(const Cure& cure) {
  if (cure.variable.empty()) return cure.value;
  if (cure.variable == "PATH" || has(cl_variables, cure.variable))
    return cure.value + " in " + cure.variable;
  return cure.variable + "=" + os::quote_for_shell(cure.value);
}

// A build that has its toolkit keeps it, whatever the GPU or torch would rather have.
Resolution keeping(const Toolkit& toolkit) { return {.toolkit = toolkit}; }

}  // namespace

Cures without_skipped(Cures cures, const Profile& profile) {
  std::erase_if(cures, [&](const Cure& cure) { return !profile.allows(cure); });
  return cures;
}

void NextRound::take(const Toolkit& toolkit) {
  if (!moves_toolkit) return;
  changes.toolkit = toolkit.root;
  changes.release = toolkit.version.release();
  std::erase(changes.replaced, toolkit.root);
}

NextRound next_round(const Changes& so_far, Cures called_for, ToolkitQuestion question,
                     const Profile& profile) {
  called_for = without_skipped(called_for, profile);

  NextRound next{.changes = so_far};
  next.changes.cures.merge(called_for);
  const auto needs_toolkit = [](const Cure& cure) { return row_of(cure.repair).needs_toolkit; };
  if (std::ranges::none_of(called_for, needs_toolkit)) {
    next.is_new = next.changes != so_far;
    return next;
  }

  const bool keeps_toolkit = !called_for.has(Repair::other_toolkit) &&
                             !question.installed.empty() &&
                             question.installed.front().missing.empty();
  question.project = next.changes.cures.releases();
  next.resolution = keeps_toolkit ? keeping(question.installed.front()) : resolve_toolkit(question);
  if (next.has_conflict()) return next;

  // A build that has found no toolkit is shown one, even if that is the first of the search.
  const std::optional<Toolkit>& chosen = next.resolution->toolkit;
  next.moves_toolkit =
      !chosen || called_for.lacks_toolkit() || chosen->nvcc != question.installed.front().nvcc;
  if (chosen) next.take(*chosen);
  if (next.moves_toolkit && !question.installed.empty() && !called_for.lacks_toolkit())
    add_once(next.changes.replaced, question.installed.front().root);

  // A range that the present toolkit meets already cures nothing.
  Changes visible = next.changes;
  std::erase_if(visible.cures,
                [&](const Cure& cure) { return cure.releases && !has(so_far.cures, cure); });
  next.is_new = !chosen || visible != so_far;
  return next;
}

Words describe_changes(const Changes& before, const Changes& after, bool gives_reason) {
  const Cures& cures = after.cures;

  Words phrases;
  if (after.toolkit != before.toolkit || (cures.lacks_toolkit() && !before.cures.lacks_toolkit())) {
    std::string why = "--toolkit named it";
    if (cures.lacks_toolkit() || cures.has(Repair::other_compiler))
      why = "the build found no whole toolkit";
    if (!cures.releases().empty()) why = cures.releases().back().why;
    phrases.push_back(fmt::format("CUDA {} in {}{} [{}]", after.release.text(),
                                  after.toolkit.string(), gives_reason ? ", since " + why : "",
                                  name_of(Repair::other_toolkit)));
  }

  for (const RepairRow& row : repair_table()) {
    Words values;
    for (const Cure& cure : cures.of(row.repair)) {
      if (!has(before.cures, cure)) values.push_back(text_of(cure));
    }
    if (values.empty() || row.phrase.empty()) continue;

    phrases.push_back(
        fmt::format(fmt::runtime(row.phrase), join(values, ", "), values.size() == 1 ? "" : "s") +
        fmt::format(" [{}]", name_of(row.repair)));
  }
  return phrases;
}

Changes resumed_changes(Changes earlier, const Profile& profile, bool has_its_toolkit) {
  earlier.cures = without_skipped(earlier.cures, profile);

  // It comes before a program's run path, so only a failure of this run may call for it.
  earlier.cures.remove(Repair::loader_path);
  // These were done once, to an environment that may be another now.
  for (const Repair done :
       {Repair::torch_first, Repair::build_tools, Repair::python_headers, Repair::from_source})
    earlier.cures.remove(done);
  if (!profile.toolkit.empty() || !profile.allows(Repair::other_toolkit) || !has_its_toolkit) {
    earlier.toolkit.clear();
    earlier.release = {};
    earlier.cures.remove_releases();
  }
  if (profile.toolkit.empty() && !has_its_toolkit) earlier.cures.remove(Repair::other_toolkit);
  return earlier;
}

Leave leave_for(const NextRoundNeeds& needs) {
  if (needs.is_once || needs.has_spent_input) return Leave::refused;
  if (needs.is_repeatable && !needs.downloads) return Leave::needless;
  if (!needs.may_be_given) return Leave::refused;
  return needs.downloads ? Leave::with_download : Leave::to_ask;
}

Finding without_spent_offers(Finding finding, const NextRound& next) {
  std::erase_if(finding.help, [](const Help& help) { return help.is_offer; });
  if (!next.resolution || !next.has_conflict()) return finding;

  const std::string& conflict = next.resolution->conflict;
  std::erase_if(finding.notes, [&](const auto& one) { return contains(one, conflict); });
  finding.notes.push_back("no toolkit fits: " + conflict);
  if (finding.help.empty()) finding.help = {{"change one of those two"}};
  return finding;
}

}  // namespace nvccw
