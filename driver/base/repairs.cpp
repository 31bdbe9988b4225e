#include "driver/base/repairs.hpp"

namespace nvccw {
namespace {

bool is_at_most(const Version& release, const Version& end) {
  return release.empty() || end.empty() || release <= end || release.starts_with(end);
}

std::string joined_flags(const std::string& earlier, const std::string& later) {
  if (contains(earlier, later)) return earlier;
  if (contains(later, earlier)) return later;
  return later + " " + earlier;
}

}  // namespace

bool ReleaseRange::admits(const Version& release) const {
  return is_at_most(oldest, release.release()) && is_at_most(release.release(), newest);
}

bool ReleaseRange::overlaps(const ReleaseRange& other) const {
  return is_at_most(oldest, other.newest) && is_at_most(other.oldest, newest);
}

std::string ReleaseRange::text() const {
  if (oldest == newest) return oldest.empty() ? "any CUDA release" : "CUDA " + oldest.text();
  if (newest.empty()) return "CUDA " + oldest.text() + " or later";
  if (oldest.empty()) return "CUDA " + newest.text() + " or earlier";
  return "CUDA " + oldest.text() + " to " + newest.text();
}

std::optional<Repair> repair_named(std::string_view name) {
  const auto* const row = std::ranges::find(all_repairs, name, &RepairName::name);
  if (row == all_repairs.end()) return {};
  return row->repair;
}

void from_json(const Json& json, Repair& repair) {
  const auto named = repair_named(json.get<std::string>());
  if (!named) throw Json::other_error::create(0, "no repair is named " + json.dump(), &json);
  repair = *named;
}

void Cures::add(const Cure& cure) {
  const auto earlier = std::ranges::find(*this, cure.variable, &Cure::variable);
  if (cure.variable.empty() || cure.variable == "PATH" || earlier == end()) {
    add_once(*this, cure);
  } else if (nvccw::has(cl_variables, cure.variable)) {
    earlier->value = joined_flags(earlier->value, cure.value);
  }
}

void Cures::add_each(Repair repair, const Words& values) {
  for (const auto& value : values) add({repair, value});
}

void Cures::merge(const Cures& other) {
  for (const Cure& cure : other) add(cure);
}

void Cures::remove(Repair repair) {
  std::erase_if(*this, [&](const Cure& cure) { return cure.repair == repair; });
}

Cures Cures::of(Repair repair) const {
  Cures own = *this;
  std::erase_if(own, [&](const Cure& cure) { return cure.repair != repair; });
  return own;
}

Words Cures::values(Repair repair) const { return texts_of(of(repair), &Cure::value); }

std::vector<ReleaseRange> Cures::releases() const {
  std::vector<ReleaseRange> ranges;
  for (const Cure& cure : *this) {
    if (cure.releases) ranges.push_back(*cure.releases);
  }
  return ranges;
}

void Cures::remove_releases() {
  std::erase_if(*this, [](const Cure& cure) { return cure.releases.has_value(); });
}

std::map<std::string, std::string> Cures::variables() const {
  std::map<std::string, std::string> found;
  for (const Cure& cure : of(Repair::build_variables)) found[cure.variable] = cure.value;
  found.erase("PATH");
  return found;
}

}  // namespace nvccw
