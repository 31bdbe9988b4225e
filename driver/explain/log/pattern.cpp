#include "driver/explain/log/pattern.hpp"

#include <stdexcept>

namespace nvccw {
namespace {

constexpr unsigned any_gap =
    Passage::blank | Passage::quote | Passage::non_ascii | Passage::line_break;
constexpr unsigned quoting_gap = Passage::quote | Passage::non_ascii;
constexpr size_t longest_capture = 240;

unsigned gaps_meant_by(char letter) {
  if (letter == ' ') return any_gap;
  if (letter == '\'') return quoting_gap;
  if (letter == '^') return Passage::line_break;
  return letter == '?' ? unsigned{Passage::non_ascii} : 0U;
}

size_t end_of_number(const Passage& passage, size_t begin) {
  const std::string& letters = passage.letters();
  size_t end = begin;
  for (size_t at = begin; at < letters.size() && at < begin + longest_capture; ++at) {
    if (at > begin && (passage.gap_before(at) & ~unsigned{Passage::line_break}) != 0) break;
    if (letters[at] >= '0' && letters[at] <= '9') {
      end = at + 1;
    } else if (letters[at] != '.' || at == begin) {
      break;
    }
  }
  return end;
}

// A quoted word runs to the closing quote, over blanks and wrapped lines.
size_t end_of_word(const Passage& passage, size_t begin) {
  const std::string& letters = passage.letters();
  const bool quoted = (passage.gap_before(begin) & quoting_gap) != 0;
  const size_t limit = std::min(letters.size(), begin + longest_capture);
  size_t end = std::min(begin + 1, limit);
  while (end < limit && (passage.gap_before(end) & (quoted ? quoting_gap : any_gap)) == 0) {
    const bool ends_field =
        letters[end] == ':' && letters[end - 1] != ':' && passage.gap_before(end + 1) != 0;
    if (ends_field && (passage.gap_before(end + 1) & Passage::quote) == 0) break;
    ++end;
  }
  return end;
}

bool is_among(std::string_view value, const Words& list) {
  return std::any_of(list.begin(), list.end(), [&](std::string_view item) {
    return item.ends_with('*') ? value.starts_with(item.substr(0, item.size() - 1)) : value == item;
  });
}

}  // namespace

// Backtracks, but tries no step twice at one place.
class Pattern::Search {
 public:
  Search(const std::vector<Step>& steps, const Passage& passage, const CaptureLimit& limit)
      : steps_(steps),
        passage_(passage),
        limit_(limit),
        tried_(steps.size() * (passage.letters().size() + 1)) {}

  std::optional<PatternMatch> run() {
    for (match_.begin = 0; match_.begin < passage_.first_line_size(); ++match_.begin) {
      if (matches(0, match_.begin)) return std::move(match_);
    }
    return {};
  }

 private:
  bool first_try(size_t index, size_t at) {
    auto tried = tried_[at * steps_.size() + index];
    if (tried) return false;
    tried = true;
    return true;
  }

  bool matches(size_t index, size_t at) {
    if (index == steps_.size()) {
      match_.end = at;
      return true;
    }
    if (!first_try(index, at)) return false;
    const Step& step = steps_[index];
    switch (step.kind) {
      case Kind::choice:
        return std::any_of(step.choices.begin(), step.choices.end(), [&](const auto& choice) {
          return passage_.letters().compare(at, choice.size(), choice) == 0 &&
                 matches(index + 1, at + choice.size());
        });
      case Kind::gap:
        return (passage_.gap_before(at) & step.gaps) != 0 && matches(index + 1, at);
      case Kind::rest_of_word:
        return skips(index, at, Passage::blank | Passage::quote);
      case Kind::anything:
        return skips(index, at, 0);
      case Kind::word:
        return captures(index, at, end_of_word(passage_, at));
      case Kind::number:
        return captures(index, at, end_of_number(passage_, at));
    }
    return false;
  }

  bool skips(size_t index, size_t at, unsigned stops) {
    // A gap that the pattern has just asked for begins the word.
    const bool follows_gap = index > 0 && steps_[index - 1].kind == Kind::gap;
    for (const size_t start = at; !matches(index + 1, at);) {
      const bool is_stopped =
          (passage_.gap_before(at) & stops) != 0 && (at > start || !follows_gap);
      if (is_stopped || at == passage_.letters().size()) return false;
      if (!first_try(index, ++at)) return false;
    }
    return true;
  }

  bool captures(size_t index, size_t begin, size_t end) {
    const std::string& name = steps_[index].name;
    const auto letters = std::string_view(passage_.letters()).substr(begin, end - begin);
    const bool is_limited = !name.empty() && name == limit_.name;
    if (end == begin || (is_limited && !is_among(letters, limit_.values))) return false;
    if (!matches(index + 1, end)) return false;
    if (!name.empty()) match_.captures[name] = passage_.spelling(begin, end);
    return true;
  }

  const std::vector<Step>& steps_;
  const Passage& passage_;
  const CaptureLimit& limit_;
  std::vector<bool> tried_;
  PatternMatch match_;
};

Pattern::Pattern(std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter != '[' && letter != '{') {
      add_letter(letter);
      continue;
    }
    const size_t close = text.find(letter == '[' ? ']' : '}', at);
    if (close == std::string_view::npos) {
      throw std::invalid_argument("a bracket is not closed in " + std::string(text));
    }
    add_group(letter, text.substr(at + 1, close - at - 1));
    at = close;
  }
}

void Pattern::add_letter(char letter) {
  const bool continues = in_literal_;
  in_literal_ = letter != '*' && gaps_meant_by(letter) == 0;
  if (in_literal_) {
    if (!continues) steps_.push_back({.choices = {""}});
    std::string& literal = steps_.back().choices.front();
    literal += plain_letter(letter);
    if (literal.size() > letters_needed_.size()) letters_needed_ = literal;
  } else if (letter != '*') {
    steps_.push_back({.kind = Kind::gap, .gaps = gaps_meant_by(letter)});
  } else if (!steps_.empty() && steps_.back().kind == Kind::rest_of_word) {
    steps_.back().kind = Kind::anything;
  } else {
    steps_.push_back({.kind = Kind::rest_of_word});
  }
}

void Pattern::add_group(char bracket, std::string_view inside) {
  in_literal_ = false;
  if (bracket == '{') {
    const bool is_number = inside.starts_with('#');
    steps_.push_back({.kind = is_number ? Kind::number : Kind::word,
                      .name = std::string(inside.substr(is_number ? 1 : 0))});
    return;
  }
  Step step;
  for (const auto& choice : split(inside, "|")) step.choices.push_back(Passage(choice).letters());
  if (inside.ends_with('|')) step.choices.emplace_back();
  steps_.push_back(std::move(step));
}

std::optional<PatternMatch> Pattern::find(const Passage& passage, const CaptureLimit& limit) const {
  if (!passage.may_contain(letters_needed_)) return {};
  for (const auto& step : steps_) {
    const auto is_possible = [&](const auto& choice) { return passage.may_contain(choice); };
    const bool fits = step.kind != Kind::choice ||
                      std::any_of(step.choices.begin(), step.choices.end(), is_possible);
    if (!fits) return {};
  }
  return Search(steps_, passage, limit).run();
}

}  // namespace nvccw
