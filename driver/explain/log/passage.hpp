#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nvccw {

// A few lines of a log, reduced to what no language, encoding or line width changes: the ASCII
// letters in lower case, with a record of what stood between them.
class Passage {
 public:
  // What can stand before a letter.
  enum Gap : std::uint8_t { blank = 1, quote = 2, non_ascii = 4, line_break = 8 };

  explicit Passage(std::string text);

  [[nodiscard]] const std::string& letters() const { return letters_; }
  // `index` may be one past the last letter.
  [[nodiscard]] unsigned gap_before(size_t index) const { return gaps_[index]; }
  [[nodiscard]] size_t first_line_size() const { return first_line_size_; }
  // The original spelling of those letters, on one line.
  [[nodiscard]] std::string spelling(size_t begin, size_t end) const;
  // A quick test that is never wrong when it says no.
  [[nodiscard]] bool may_contain(std::string_view letters) const;

 private:
  static constexpr size_t trigram_slots = 8192;

  std::string text_;
  std::string letters_;
  std::vector<std::uint8_t> gaps_;
  std::vector<size_t> origins_;
  size_t first_line_size_ = 0;
  std::bitset<trigram_slots> trigrams_;
};

// Lower case, and a slash for a backslash.
char plain_letter(char letter);

}  // namespace nvccw
