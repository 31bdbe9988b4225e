#include "driver/explain/log/log_reader.hpp"

#include "driver/base/text.hpp"
#include "driver/explain/log/escapes.hpp"

namespace nvccw {
namespace {

constexpr size_t longest_line = 2000;  // a longer one is read as if it were wrapped
constexpr size_t passage_lines = 4;
constexpr std::string_view decimal_digits = "0123456789";

std::string without_colours(std::string_view line) {
  std::string plain;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line.substr(at, 2) != "\x1b[") {
      plain += line[at];
      continue;
    }
    at = std::min(line.find_first_not_of("0123456789;:?", at + 2), line.size());
  }
  return plain;
}

bool is_made_of(std::string_view text, std::string_view letters) {
  return !text.empty() && text.find_first_not_of(letters) == std::string_view::npos;
}

// The length of one prefix that a build tool put before the compiler's text; 0 without one.
size_t prefix_size(std::string_view line) {
  const std::string_view word = line.substr(0, line.find(' '));
  const size_t after_digits = std::min(word.find_first_not_of(decimal_digits), word.size());
  if (after_digits > 0 && word.substr(after_digits).starts_with('>')) return after_digits + 1;
  if (word.size() >= 8 && contains(word, ":") && is_made_of(word, "0123456789-:.,+TZ[]")) {
    return word.size();
  }
  if (word.starts_with('#') && is_digits(word.substr(1))) {
    // Docker: the step, then the seconds.
    return std::min(line.find_first_not_of("0123456789.", word.size() + 1), line.size());
  }
  for (const std::string_view mark :
       {"cargo:warning=", "[cmake]", "[build]", "*** ", "> ", "\xe2\x94\x82"}) {
    if (line.starts_with(mark)) return mark.size();
  }
  return 0;
}

std::string_view without_prefixes(std::string_view line) {
  for (;;) {
    const std::string_view trimmed = trim(line);
    const size_t size = prefix_size(trimmed);
    if (size == 0) return trimmed;
    line = trimmed.substr(size);
  }
}

// "k.cu(12):", "k.cu(12,5):" or "k.cu:12:"
bool shows_location(std::string_view line) {
  for (size_t at = 0; (at = line.find_first_of("(:", at)) != std::string_view::npos; ++at) {
    const size_t end =
        line.find_first_not_of(line[at] == '(' ? "0123456789," : decimal_digits, at + 1);
    if (end == at + 1 || end == std::string_view::npos) continue;
    if (line.substr(end).starts_with(line[at] == '(' ? "):" : ":")) return true;
  }
  return false;
}

// gcc's "12 | int x" and "| ^~~"
bool is_numbered_source(std::string_view line) {
  const size_t bar = line.find_first_not_of("0123456789 +");
  return bar != std::string_view::npos && line[bar] == '|';
}

bool points_at_source(std::string_view line) {
  return contains(line, "^") && is_made_of(line, "^~ ");
}

}  // namespace

void LogReader::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view room = bytes.substr(0, longest_line - unfinished_.size());
    const size_t end = room.find_first_of("\r\n");
    // A CR ends a line, as in a progress display, together with the CRs and the LF after it.
    const bool continues_break = end == 0 && follows_return_;
    const bool ends_line = end != std::string_view::npos && !continues_break;
    follows_return_ = end != std::string_view::npos && room[end] == '\r';
    unfinished_ += room.substr(0, end);
    bytes.remove_prefix(end == std::string_view::npos ? room.size() : end + 1);
    if (ends_line || unfinished_.size() == longest_line) end_line();
    if (ends_line) ++line_number_;
  }
}

void LogReader::finish() {
  end_line();
  while (!waiting_.empty()) hand_over_oldest();
}

void LogReader::end_line() {
  const std::string plain = without_colours(unfinished_);
  unfinished_.clear();
  if (!waiting_.empty() && waiting_.back().is_escaped && waiting_.back().number == line_number_) {
    return add({.text = plain, .number = line_number_, .is_escaped = true});
  }
  std::string_view text = without_prefixes(plain);
  if (points_at_source(text) && !waiting_.empty() && !waiting_.back().has_location) {
    waiting_.back().text.clear();
  }
  if (points_at_source(text) || is_numbered_source(text)) text = {};
  const bool is_escaped = unescapes_ && holds_escaped_lines(text);
  // Not trimmed, since the next piece of a long line may follow.
  add({is_escaped ? plain : std::string(text), line_number_, shows_location(text), is_escaped});
}

void LogReader::add(Line line) {
  waiting_.push_back(std::move(line));
  // One line more than a passage needs, since a caret line takes back the line before it.
  if (waiting_.size() > passage_lines) hand_over_oldest();
}

void LogReader::hand_over_oldest() {
  if (waiting_.front().is_escaped) {
    hand_over_escaped();
  } else {
    hand_over_passage();
  }
  waiting_.pop_front();
}

void LogReader::hand_over_escaped() {
  const size_t number = waiting_.front().number;
  if (!inner_) {
    inner_ = std::make_unique<LogReader>(
        [this, number](const Passage& passage, size_t) { handler_(passage, number); });
    inner_->unescapes_ = false;
  }
  still_escaped_ += waiting_.front().text;
  inner_->feed(take_unescaped(still_escaped_));
  if (waiting_.size() > 1 && waiting_[1].number == number) return;
  inner_->finish();
  inner_.reset();
  still_escaped_.clear();
}

void LogReader::hand_over_passage() {
  std::string text;
  bool has_location = false;
  for (size_t index = 0; index < std::min(waiting_.size(), passage_lines); ++index) {
    const Line& line = waiting_[index];
    if (line.text.empty() || (has_location && line.has_location)) break;
    has_location = has_location || line.has_location;
    text += line.text + "\n";
  }
  if (!text.empty()) handler_(Passage(std::move(text)), waiting_.front().number);
}

}  // namespace nvccw
