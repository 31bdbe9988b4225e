#include "driver/explain/log_scanner.hpp"

namespace nvccw {
namespace {

constexpr size_t sightings_per_sign = 8;
constexpr size_t excerpt_size = 160;

std::optional<PatternMatch> find_sign(const Sign& sign, const Passage& passage) {
  for (const auto& pattern : sign.match) {
    auto match = pattern.find(passage, sign.limit);
    if (!match) continue;
    const auto occurs = [&](const Pattern& other) { return other.find(passage).has_value(); };
    if (std::none_of(sign.unless.begin(), sign.unless.end(), occurs)) return match;
  }
  return {};
}

// Whole words, with no folder in front and none of the advice that some tools append.
std::string excerpt_of(const Passage& passage, const PatternMatch& match) {
  size_t begin = match.begin;
  while (passage.gap_before(begin) == 0 && passage.letters()[begin - 1] != '/') --begin;
  size_t end = match.end;
  while (passage.gap_before(end) == 0) ++end;
  return passage.spelling(begin, std::min(end, begin + excerpt_size));
}

}  // namespace

LogScanner::LogScanner()
    : reader_([this](const Passage& passage, size_t line_number) {
        note_clues(passage);
        note_signs(passage, line_number);
      }) {}

void LogScanner::note_clues(const Passage& passage) {
  for (const auto& clue : catalogue().clues) {
    if (seen_.clues.contains(clue.name)) continue;
    for (const auto& pattern : clue.match) {
      auto match = pattern.find(passage);
      if (!match) continue;
      seen_.clues.merge(match->captures);
      seen_.clues.emplace(clue.name, clue.value);
      break;
    }
  }
}

void LogScanner::note_signs(const Passage& passage, size_t line_number) {
  for (const auto& diagnostic : catalogue().diagnostics) {
    for (const auto& sign : diagnostic.signs) {
      const auto match = find_sign(sign, passage);
      if (!match) continue;
      auto& earlier = captured_[&sign];
      if (earlier.size() == sightings_per_sign || has(earlier, match->captures)) continue;
      earlier.push_back(match->captures);
      seen_.sightings.push_back(
          {&diagnostic, &sign, match->captures, line_number, excerpt_of(passage, *match)});
    }
  }
}

Observations LogScanner::finish() {
  reader_.finish();
  return std::move(seen_);
}

Observations scan_log(std::string_view log) {
  LogScanner scanner;
  scanner.feed(log);
  return scanner.finish();
}

}  // namespace nvccw
