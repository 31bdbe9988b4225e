#include "driver/speed/lean/head.hpp"

#include <array>
#include <utility>

#include "driver/speed/lean/lean_table.hpp"

namespace nvccw::lean {
namespace {

template <size_t count>
using Spellings = std::array<std::string_view, count>;

constexpr Spellings<4> class_keys{"class", "struct", "union", "enum"};

// These may stand before a constructor's name, so they are no type.
constexpr Spellings<14> plain_specifiers{
    "inline",   "__inline", "__inline__", "constexpr", "consteval", "static",        "extern",
    "explicit", "virtual",  "friend",     "const",     "volatile",  "__extension__", "mutable"};

// The brackets after these hold no parameters.
constexpr Spellings<5> words_with_operand{"decltype", "__decltype", "__typeof__", "__typeof",
                                          "explicit"};

// A requires-expression has braces that are no body. Outside an expression, `& requires` ends a
// member function's qualifiers instead.
bool starts_requirements(const Code& code, size_t at, bool is_in_expression) {
  if (code[at] != "requires") return false;
  if (code[at - 1] == "&") return is_in_expression;
  return has(Spellings<5>{"requires", "|", "=", "!", ":"}, code[at - 1]);
}

// Whether a function's body may end before `at`.
bool may_start_declaration(const Code& code, size_t at) {
  if (code.is_name(at)) return code[at] != "catch";
  return has(Spellings<5>{"", "::", "~", "[", "}"}, code[at]);
}

class HeadReader {
 public:
  HeadReader(const Code& code, Span declaration)
      : code_(code), at_(declaration.begin), end_(declaration.end) {}

  Head read() {
    read_template_parameters();
    for (skip_attributes(); at_ < end_ && head_.shape == Shape::other; skip_attributes()) {
      if (!read_part()) return {.specifiers = head_.specifiers};
    }
    return head_;
  }

 private:
  [[nodiscard]] std::string_view word(size_t ahead = 0) const { return code_[at_ + ahead]; }

  void skip_attributes() {
    for (const size_t end = code_.skip_attributes(at_); at_ < end; ++at_) {
      std::string_view name = word();
      if (name.starts_with("__") && name.size() > 4) name = name.substr(2, name.size() - 4);
      head_.has_effect = head_.has_effect || has(lean_table().attributes_with_effect, name);
    }
  }

  void read_template_parameters() {
    while (word() == "template" && word(1) == "<") {
      head_.is_template = head_.is_template || word(2) != ">";

      const size_t end = code_.next_part(at_, end_);
      for (const Span parameter : code_.items({at_ + 2, end - 1})) {
        const size_t name = parameter.begin + 1;
        if (has(Spellings<2>{"class", "typename"}, code_[parameter.begin]) &&
            has(Spellings<3>{",", ">", "="}, code_[name + 1]))
          head_.locals.push_back(name);
      }
      for (; at_ < end; ++at_) {
        if (code_.is_name(at_)) head_.template_names.push_back(word());
      }
    }
  }

  // False for a shape that is not known.
  bool read_part() {
    if (word() == "using") return read_using();
    if (word() == "typedef") return read_typedef();
    if (has(class_keys, word())) return !head_.says("template") && read_class();
    if (word() == "operator") return read_operator();
    if (word() == "static_assert") head_.shape = Shape::assertion;
    if (word() == "static_assert") return true;
    if (word() == "namespace") return read_namespace_alias();
    if (word() == "requires") return false;
    if (word() == "template" && code_[at_ - 1] != "::" && !head_.says("extern")) return false;

    if (has(words_with_operand, word()) && word(1) == "(") {
      head_.specifiers.push_back(word());
      at_ = code_.next(at_ + 1);
      return true;
    }
    if (code_.is_name(at_)) return read_name();

    if (word() == "&" || word() == "*") forget_qualifiers();
    head_.is_indirect = head_.is_indirect || word() == "&" || word() == "*";
    const bool is_within_type = has(Spellings<4>{"::", "&", "*", "~"}, word());
    const bool is_linkage = word().starts_with('"');
    ++at_;
    return is_within_type || is_linkage;
  }

  // A name is a type, a qualifier or the declared one, by what follows it.
  bool read_name() {
    const size_t name = at_;
    at_ = code_.next_part(name, end_);
    const size_t after_name = at_;
    skip_attributes();

    if (word() == "::" && !has(plain_specifiers, code_[name])) {
      add_qualifier(name);
      return true;
    }
    if (!has(Spellings<5>{"(", "=", "{", ";", "["}, word())) {
      head_.specifiers.push_back(code_[name]);
      forget_qualifiers();
      return true;
    }

    take_name(name, after_name);
    if (word() == "(") return read_function(has_type() ? Shape::function : Shape::constructor);

    head_.shape = Shape::variable;
    head_.initialiser = {at_, end_};
    return has_type() && read_rest();
  }

  void add_qualifier(size_t name) {
    head_.owner = name;
    head_.qualifiers.push_back(code_[name]);
  }

  // They were those of the type.
  void forget_qualifiers() {
    head_.owner.reset();
    head_.qualifiers.clear();
  }

  void take_name(size_t name, size_t after_name) {
    head_.name = code_[name];
    if (after_name > name + 1) head_.arguments = {name + 2, after_name - 1};
  }

  [[nodiscard]] bool has_type() const {
    return std::ranges::any_of(head_.specifiers,
                               [](std::string_view name) { return !has(plain_specifiers, name); });
  }

  bool read_function(Shape shape) {
    head_.shape = shape;
    head_.parameters = {at_ + 1, code_.next(at_) - 1};
    for (const Span parameter : code_.items(head_.parameters)) note_parameter(parameter);

    const bool declares_pointer = word(1) == "*" || word(1) == "&";
    at_ = code_.next(at_);
    skip_attributes();
    return !declares_pointer && word() != "(" && word() != "[" && read_rest();
  }

  void note_parameter(Span parameter) {
    size_t end = parameter.begin;
    while (end < parameter.end && code_[end] != "=") end = code_.next_part(end, parameter.end);

    const auto type = leading_type(code_, {parameter.begin, end});
    const bool has_name = type && code_.next_part(*type, end) < end && code_.is_name(end - 1);
    if (has_name && !has(class_keys, code_[*type]) && !has(plain_specifiers, code_[*type]))
      head_.locals.push_back(end - 1);
  }

  // False where a second name is declared.
  bool read_rest() {
    for (; at_ < end_; at_ = code_.next_part(at_, end_)) {
      skip_attributes();
      if (word() == ",") return false;
      if (word() == "override" || word() == "final") head_.is_virtual = true;
      if (word() == "=" || word() == "{" || word() == ":") head_.is_definition = true;
      if (word() == ":") break;
    }
    head_.is_virtual = head_.is_virtual || head_.says("virtual");
    return true;
  }

  // The name of a literal's operator is its suffix.
  bool read_operator() {
    const bool is_literal = word(1) == "\"\"";
    if (is_literal) head_.name = word(2);
    head_.sign = word(1);

    at_ = code_.next(at_ + 1);
    while (at_ < end_ && word() != "(") at_ = code_.next(at_);
    return at_ < end_ && read_function(is_literal ? Shape::function : Shape::operator_function);
  }

  bool read_using() {
    if (code_[code_.skip_attributes(at_ + 2)] == "=") {
      head_.shape = Shape::alias;
      head_.name = word(1);
      return true;
    }

    head_.shape = Shape::import;
    const bool is_one_name =
        code_.is_name(end_ - 2) && code_[end_ - 3] == "::" && code_.items({at_, end_}).size() == 1;
    if (is_one_name && word(1) != "namespace" && word(1) != "enum") head_.name = code_[end_ - 2];

    for (; at_ < end_; ++at_) {
      if (word(1) == "::") head_.source = word();
      if (word() == "operator") head_.sign = word(1);
    }
    return true;
  }

  bool read_namespace_alias() {
    head_.shape = Shape::namespace_alias;
    head_.name = word(1);
    return word(2) == "=";
  }

  bool read_typedef() {
    head_.shape = Shape::alias;
    head_.name = code_[end_ - 2];
    for (; at_ < end_; at_ = code_.next_part(at_, end_)) {
      if (word() == "," || word() == "{" || has(class_keys, word())) return false;
    }
    return code_.is_name(end_ - 2);
  }

  bool read_class() {
    const bool is_enum = word() == "enum";
    if (is_enum && !has(class_keys, word(1))) {
      head_.shape = Shape::plain_enum;
      const bool has_base = word(2) == ":";
      while (at_ < end_ && word() != "{") ++at_;
      return at_ < end_ ? code_.next(at_) + 1 == end_ : has_base;
    }
    at_ += is_enum ? 2 : 1;

    for (skip_attributes(); code_.is_name(at_); ++at_) {
      const size_t name = std::exchange(at_, code_.next_part(at_, end_));
      take_name(name, at_);
      if (word() != "::") break;
      add_qualifier(name);
    }
    if (word() == "final") ++at_;
    if (head_.name.empty() || !has(Spellings<3>{";", "{", ":"}, word())) return false;

    head_.shape = Shape::class_type;
    while (at_ < end_ && word() != "{" && word() != ";") at_ = code_.next_part(at_, end_);
    head_.is_definition = word() == "{";
    if (!head_.is_definition) return at_ + 1 == end_;

    const Span body{at_ + 1, code_.next(at_) - 1};
    if (is_enum) {
      for (const Span value : code_.items(body)) head_.locals.push_back(value.begin);
    } else {
      head_.body = body;
    }
    return code_.next(at_) + 1 == end_;
  }

  const Code& code_;
  size_t at_;
  size_t end_;
  Head head_;
};

}  // namespace

bool Head::says(std::string_view specifier) const { return has(specifiers, specifier); }

size_t end_of_declaration(const Code& code, Span within) {
  bool has_parameters = false;
  bool is_in_expression = false;
  for (size_t at = code.skip_attributes(within.begin); at < within.end;
       at = code.skip_attributes(code.next(at))) {
    if (starts_requirements(code, at, is_in_expression)) {
      if (code[at + 1] == "(") ++at;
      if (code[code.next(at)] == "{") at = code.next(at);
      continue;
    }

    if (code[at] == ";") return at + 1;
    if (code[at] == "(") has_parameters = true;
    if (code[at] == "requires" || code[at] == "concept") is_in_expression = true;
    if (code[at] == "{" && has_parameters && may_start_declaration(code, code.next(at)))
      return code.next(at);
  }
  return within.end;
}

Head read_head(const Code& code, Span declaration) { return HeadReader(code, declaration).read(); }

std::optional<size_t> leading_type(const Code& code, Span item) {
  size_t at = code.skip_attributes(item.begin);
  if (code[at] == "const") ++at;
  if (code[at] == "::") ++at;
  while (code.is_name(at) && code[at + 1] == "::") at += 2;
  if (at >= item.end || !code.is_name(at)) return {};

  // What follows may only name the parameter, or make a reference or a pointer of the type.
  for (size_t rest = code.next_part(at, item.end); rest < item.end; ++rest) {
    if (!code.is_name(rest) && code[rest] != "&" && code[rest] != "*") return {};
  }
  return at;
}

}  // namespace nvccw::lean
