#pragma once

#include "driver/explain/facts.hpp"
#include "driver/explain/log/passage.hpp"

namespace nvccw {

struct PatternMatch {
  size_t begin = 0;  // indexes of the passage's letters
  size_t end = 0;
  Facts captures;
};

// A capture that only some values satisfy. A final * in one of them stands for any ending.
struct CaptureLimit {
  std::string name;
  Words values;
};

// What to look for in a log. config/diagnostics/lists.toml explains the notation. Matching takes
// time linear in the passage.
class Pattern {
 public:
  // Throws std::invalid_argument for a bracket that is not closed.
  explicit Pattern(std::string_view text);

  // The first match that begins in the passage's first line.
  [[nodiscard]] std::optional<PatternMatch> find(const Passage& passage,
                                                 const CaptureLimit& limit = {}) const;

 private:
  enum class Kind { choice, gap, rest_of_word, anything, word, number };
  struct Step {
    Kind kind = Kind::choice;
    Words choices;
    unsigned gaps = 0;  // one of these must stand here
    std::string name;   // of a capture
  };
  class Search;

  void add_letter(char letter);
  void add_group(char bracket, std::string_view inside);

  std::vector<Step> steps_;
  std::string letters_needed_;  // its longest run of plain letters
  bool in_literal_ = false;
};

}  // namespace nvccw
