#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// The tokens of preprocessed C++.
namespace nvccw::lean {

// config/lean.toml says which headers are a library's, and which a stranger's.
enum class Origin : std::uint8_t { project, library, stranger };

struct Token {
  std::string_view text;
  std::uint32_t partner = 0;  // for an opening bracket, the index of the closing one
  bool is_name = false;       // an identifier or a keyword
  Origin origin = Origin::project;
};

// The tokens from `begin` up to `end`.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

struct Code {
  std::vector<Token> tokens;
  std::vector<std::string_view> directives;  // the line markers and pragmas, without the newline

  // Empty past the end.
  [[nodiscard]] std::string_view operator[](size_t at) const {
    if (at >= tokens.size()) return {};
    return tokens[at].text;
  }
  [[nodiscard]] bool is_name(size_t at) const { return at < tokens.size() && tokens[at].is_name; }

  // The index after this token, or after the bracket that closes it.
  [[nodiscard]] size_t next(size_t at) const;
  // The same, but a name takes its template arguments along. `end` where they do not close.
  [[nodiscard]] size_t next_part(size_t at, size_t end) const;
  // The first index from `at` on that is not within an attribute.
  [[nodiscard]] size_t skip_attributes(size_t at) const;
  // The parts of a list between its commas.
  [[nodiscard]] std::vector<Span> items(Span list) const;
};

// The words of a line that may be names.
std::vector<std::string_view> names_in(std::string_view line);

// Nothing for a text whose brackets do not match, that still has macros, or that is of a library's
// own source.
std::optional<Code> read_code(std::string_view text);

}  // namespace nvccw::lean
