#include "driver/explain/log/passage.hpp"

namespace nvccw {
namespace {

unsigned gap_at(std::string_view text, size_t at) {
  const auto is_quote = [](char letter) {
    return letter == '\'' || letter == '"' || letter == '`';
  };
  const auto byte = static_cast<unsigned char>(text[at]);
  if (byte == '\n') return Passage::line_break;
  if (byte <= ' ') return Passage::blank;
  if (byte > '~') return Passage::non_ascii;
  // Python and JSON show a quote with a backslash before it.
  const bool escapes_quote = byte == '\\' && at + 1 < text.size() && is_quote(text[at + 1]);
  return is_quote(text[at]) || escapes_quote ? unsigned{Passage::quote} : 0U;
}

size_t trigram_hash(std::string_view letters, size_t at) {
  const auto code = [&](size_t offset) { return static_cast<size_t>(letters[at + offset]); };
  return (code(0) * 37 + code(1)) * 41 + code(2);
}

}  // namespace

char plain_letter(char letter) {
  if (letter == '\\') return '/';
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

Passage::Passage(std::string text) : text_(std::move(text)) {
  const size_t first_break = text_.find('\n');
  unsigned gap = line_break;
  for (size_t at = 0; at < text_.size(); ++at) {
    if (const unsigned kind = gap_at(text_, at); kind != 0) {
      gap |= kind;
      continue;
    }
    letters_ += plain_letter(text_[at]);
    gaps_.push_back(static_cast<std::uint8_t>(gap));
    origins_.push_back(at);
    if (at < first_break) ++first_line_size_;
    gap = 0;
  }
  gaps_.push_back(static_cast<std::uint8_t>(gap | line_break));
  for (size_t at = 0; at + 3 <= letters_.size(); ++at) {
    trigrams_.set(trigram_hash(letters_, at) % trigram_slots);
  }
}

std::string Passage::spelling(size_t begin, size_t end) const {
  std::string spelt;
  for (size_t index = begin; index < end; ++index) {
    const unsigned gap = index == begin ? 0 : gaps_[index];
    if (gap == non_ascii) {
      spelt += '?';
    } else if (gap != 0 && gap != line_break) {
      spelt += ' ';
    }
    spelt += text_[origins_[index]];
  }
  return spelt;
}

bool Passage::may_contain(std::string_view letters) const {
  for (size_t at = 0; at + 3 <= letters.size(); ++at) {
    if (!trigrams_[trigram_hash(letters, at) % trigram_slots]) return false;
  }
  return true;
}

}  // namespace nvccw
