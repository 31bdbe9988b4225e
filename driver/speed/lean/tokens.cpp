#include "driver/speed/lean/tokens.hpp"

#include <array>

#include "driver/speed/lean/lean_table.hpp"

namespace nvccw::lean {
namespace {

constexpr size_t absent = std::string_view::npos;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// gcc's preprocessor writes a letter beyond ASCII as it is, or as \U and its number.
bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_digit(letter) ||
         letter == '_' || letter == '$' || letter == '\\' ||
         static_cast<unsigned char>(letter) > '~';
}

// How the paths of those headers start in this text's line markers.
Words path_starts(const std::vector<HeaderGroup>& groups, std::string_view text) {
  Words starts;
  for (const HeaderGroup& group : groups) {
    const size_t end = text.find("/" + group.landmark + "\" 1");
    if (end == absent) continue;

    const size_t begin = text.rfind('"', end) + 1;
    const std::string folder(text.substr(begin, end + 1 - begin));
    for (const std::string& start : group.starts) starts.push_back(folder + start);
  }
  return starts;
}

class Lexer {
 public:
  explicit Lexer(std::string_view text)
      : text_(text),
        libraries_(path_starts(lean_table().libraries, text)),
        strangers_(path_starts(lean_table().strangers, text)) {
    code_.tokens.reserve(text.size() / 4);
  }

  std::optional<Code> run() {
    while (at_ < text_.size() && is_sound_) read_one();
    if (!is_sound_ || !open_.empty()) return {};
    return std::move(code_);
  }

 private:
  [[nodiscard]] char letter_at(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

  // The index after `mark`.
  size_t past(std::string_view mark, size_t from) {
    const size_t found = text_.find(mark, from);
    is_sound_ = is_sound_ && found != absent;
    return found == absent ? text_.size() : found + mark.size();
  }

  void add(size_t end, bool is_name = false) {
    code_.tokens.push_back({text_.substr(at_, end - at_), 0, is_name, origin_});
    at_ = end;
  }

  void read_one() {
    const char letter = text_[at_];
    if (letter <= ' ' && letter >= 0) {
      ++at_;
    } else if (is_digit(letter)) {
      read_number();
    } else if (is_name_letter(letter)) {
      read_name();
    } else if (letter == '#') {
      read_directive();
    } else if (letter == '"' || letter == '\'') {
      read_quoted();
    } else if (letter == '/' && letter_at(at_ + 1) == '/') {
      at_ = past("\n", at_);
    } else if (letter == '/' && letter_at(at_ + 1) == '*') {
      at_ = past("*/", at_ + 2);
    } else {
      read_punctuation();
    }
  }

  // The suffix of 10_km is a name.
  void read_number() {
    size_t end = at_;
    while (letter_at(end) != '_' && (is_name_letter(letter_at(end)) || letter_at(end) == '\''))
      ++end;
    add(end);
  }

  void read_name() {
    size_t end = at_;
    while (is_name_letter(letter_at(end))) ++end;

    constexpr std::array<std::string_view, 5> raw_prefixes{"R", "LR", "uR", "UR", "u8R"};
    if (letter_at(end) != '"' || !has(raw_prefixes, text_.substr(at_, end - at_))) {
      add(end, true);
      return;
    }
    const size_t content = past("(", end);
    const std::string delimiter(text_.substr(end + 1, content - end - 2));
    add(past(")" + delimiter + "\"", content));
  }

  void read_quoted() {
    size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != text_[at_] && text_[end] != '\n')
      end += text_[end] == '\\' ? 2 : 1;
    is_sound_ = letter_at(end) == text_[at_];
    add(std::min(end + 1, text_.size()));
  }

  [[nodiscard]] Origin origin_of(std::string_view file) const {
    if (starts_with_any(file, libraries_)) return Origin::library;
    if (starts_with_any(file, strangers_)) return Origin::stranger;
    return Origin::project;
  }

  void read_directive() {
    const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
    code_.directives.push_back(line);
    at_ += line.size();

    if (line.size() > 2 && is_digit(line[2])) {
      origin_ = origin_of(line.substr(line.find('"') + 1));
      is_sound_ = code_.directives.size() > 1 || origin_ == Origin::project;
    } else {
      is_sound_ = line.starts_with("#pragma") || line.starts_with("#ident");
    }
  }

  // Only those that could be taken for an angle bracket, a colon or an assignment are joined.
  void read_punctuation() {
    constexpr std::array<std::string_view, 9> joined{"<=>", "...", "::", "->", "<<",
                                                     "<=",  ">=",  "==", "!="};
    const char letter = text_[at_];
    if (letter == '(' || letter == '[' || letter == '{') open_.push_back(code_.tokens.size());
    if (letter == ')' || letter == ']' || letter == '}') close_bracket();

    for (const std::string_view sign : joined) {
      if (letter != sign.front() || !text_.substr(at_).starts_with(sign)) continue;
      add(at_ + sign.size());
      return;
    }
    add(at_ + 1);
  }

  void close_bracket() {
    is_sound_ = !open_.empty();
    if (!is_sound_) return;
    code_.tokens[open_.back()].partner = static_cast<std::uint32_t>(code_.tokens.size());
    open_.pop_back();
  }

  std::string_view text_;
  Words libraries_;
  Words strangers_;
  Code code_;
  std::vector<size_t> open_;  // the brackets that are still to close
  size_t at_ = 0;
  Origin origin_ = Origin::project;
  bool is_sound_ = true;
};

}  // namespace

size_t Code::next(size_t at) const {
  if (at < tokens.size() && tokens[at].partner != 0) return size_t{tokens[at].partner} + 1;
  return at + 1;
}

size_t Code::next_part(size_t at, size_t end) const {
  if (!is_name(at) || (*this)[at + 1] != "<") return next(at);

  int depth = 0;
  for (++at; at < end; at = next(at)) {
    if ((*this)[at] == "<") ++depth;
    if ((*this)[at] == ">" && --depth == 0) return at + 1;
  }
  return end;
}

size_t Code::skip_attributes(size_t at) const {
  for (;;) {
    const std::string_view word = (*this)[at];
    if (word == "__attribute__" || word == "alignas") {
      at = next(at + 1);
    } else if (word == "[" && (*this)[at + 1] == "[") {
      at = next(at);
    } else {
      return at;
    }
  }
}

std::vector<Span> Code::items(Span list) const {
  std::vector<Span> found;
  for (size_t start = list.begin, at = start; start < list.end; start = ++at) {
    while (at < list.end && (*this)[at] != ",") at = next_part(at, list.end);
    found.push_back({start, at});
  }
  return found;
}

std::vector<std::string_view> names_in(std::string_view line) {
  std::vector<std::string_view> names;
  for (const auto* at = line.begin(); at != line.end();) {
    const auto* const begin = std::find_if(at, line.end(), is_name_letter);
    at = std::find_if_not(begin, line.end(), is_name_letter);
    if (begin != at) names.emplace_back(begin, at);
  }
  return names;
}

std::optional<Code> read_code(std::string_view text) { return Lexer(text).run(); }

}  // namespace nvccw::lean
