#include "driver/explain/diagnose.hpp"

#include <fmt/format.h>

#include "driver/explain/gpu_families.hpp"
#include "driver/explain/packages.hpp"

namespace nvccw {
namespace {

// A failure can leave no trace in the output; a sign with no pattern rests on facts alone.
std::vector<Sighting> silent_sightings() {
  std::vector<Sighting> sightings;
  for (const auto& diagnostic : catalogue().diagnostics) {
    for (const auto& sign : diagnostic.signs) {
      if (sign.match.empty()) sightings.push_back({.diagnostic = &diagnostic, .sign = &sign});
    }
  }
  return sightings;
}

Facts facts_of(const Sighting& sighting, const Facts& clues, const FactSource& machine) {
  Facts facts = sighting.captures;
  facts.insert(clues.begin(), clues.end());
  add_architecture_facts(facts);
  add_part_facts(facts);
  if (machine) machine(facts);
  return facts;
}

void remove_consequences(std::vector<Cause>& causes) {
  Words hidden;
  for (const auto& cause : causes) append(hidden, cause.diagnostic->hides);
  std::erase_if(causes, [&](const Cause& cause) { return has(hidden, cause.diagnostic->code); });
}

}  // namespace

std::vector<Cause> diagnose(const Observations& seen, const FactSource& machine) {
  std::vector<Sighting> sightings = seen.sightings;
  if (machine && !fact_holds(seen.clues, "names_an_error")) append(sightings, silent_sightings());
  std::vector<Cause> causes;
  Words codes;
  for (const auto& sighting : sightings) {
    if (has(codes, sighting.diagnostic->code)) continue;
    const Facts facts = facts_of(sighting, seen.clues, machine);
    const auto holds = [&](const std::string& condition) { return fact_holds(facts, condition); };
    if (!std::all_of(sighting.sign->when.begin(), sighting.sign->when.end(), holds)) continue;
    codes.push_back(sighting.diagnostic->code);
    causes.push_back({sighting.diagnostic, facts,
                      fmt::format("line {}: {}", sighting.line_number, sighting.excerpt)});
  }
  remove_consequences(causes);
  return causes;
}

}  // namespace nvccw
