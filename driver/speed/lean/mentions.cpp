#include "driver/speed/lean/mentions.hpp"

#include <unordered_set>

#include "driver/base/text.hpp"

namespace nvccw::lean {
namespace {

// After any other name, which is then a type, a name is being declared.
bool may_precede_a_use(std::string_view name) {
  static const std::unordered_set<std::string_view> keywords{
      "and",       "and_eq",   "bitand",    "bitor",    "case",         "class",     "co_await",
      "co_return", "co_yield", "compl",     "const",    "consteval",    "constexpr", "constinit",
      "delete",    "do",       "else",      "enum",     "explicit",     "extern",    "friend",
      "inline",    "mutable",  "new",       "not",      "not_eq",       "operator",  "or",
      "or_eq",     "private",  "protected", "public",   "register",     "requires",  "return",
      "sizeof",    "static",   "struct",    "template", "thread_local", "throw",     "typedef",
      "typename",  "union",    "using",     "virtual",  "volatile",     "xor",       "xor_eq"};
  return name.starts_with("__") || keywords.contains(name);
}

// The token before a qualified name.
size_t before_qualifiers(const Code& code, size_t at) {
  while (code[at - 1] == "::") at -= code.is_name(at - 2) && code[at - 2] != "namespace" ? 2 : 1;
  return at - 1;
}

}  // namespace

Mentions::Mentions(const Code& code, Searches& searches, const Declaration& declaration,
                   const Declaration& outer)
    : code_(code), searches_(searches), declaration_(declaration), outer_(outer) {
  if (outer.namespaces.empty()) nearby_ = as_any_type() | as_any_function();
  for (const std::string_view name : outer.namespaces) nearby_ |= searches.from(name);
}

Meanings Mentions::meanings_at(size_t at) const {
  const Origin origin = code_.tokens[at].origin;
  if (origin == Origin::project) return as_anything();

  // The names in `namespace torch::nn {` open it, and use nothing.
  const size_t lead = before_qualifiers(code_, at);
  if (code_[lead] == "namespace") return code_[lead - 1] == "using" ? as_namespace : as_other;
  if (code_[lead] == "=" && code_[lead - 2] == "namespace") return as_namespace;

  size_t before = at - 1;
  const std::string_view after = code_[at + 1];
  if (code_.is_name(before) && !may_precede_a_use(code_[before]) && after != "::" && after != "<")
    return as_other;
  if (code_[before] == "template") --before;
  if (code_[before] == "\"\"" && code_[before - 1] == "operator") before -= 2;
  if (origin == Origin::stranger) return of_stranger(at, before);

  // An arrow also stands before a function's return type.
  if (code_[before] == "." && after != "::") return as_member;
  if (code_[before] == "->" && after == "(") return as_member;

  Meanings meanings = as_other;
  if (after == "::") meanings |= as_namespace;
  if (code_[before] != "::") return meanings | of_unqualified(at);

  // In `const ::Tensor`, the name before the colons is no qualifier.
  return meanings | as_member | searches_.from(code_[before - 1]) | searches_.from("");
}

// A stranger's template reaches a library only through the types of its arguments.
Meanings Mentions::of_stranger(size_t at, size_t before) const {
  if (code_[before] == "." || code_[before] == "->") return as_member;

  const bool is_called = code_[at + 1] == "(" || code_[at + 1] == "<";
  if (code_[before] != "::") return is_called ? as_other | as_any_function() : as_other;

  const Meanings qualified = searches_.from(code_[before - 1]) | searches_.from("");
  if (code_[before - 1] == "std") return as_other | qualified;
  return as_other | as_member | qualified;
}

Meanings Mentions::of_unqualified(size_t at) const {
  const std::string_view after = code_[at + 1];
  if (after != "::" && is_local(at)) return {};
  if (after == "::" || after == "." || after == "->") return as_member | (nearby_ & as_any_type());

  // A class's own function hides all others. Otherwise a call also looks where its arguments live.
  if (after == "(" && has(outer_.functions, code_[at])) return as_member;
  if (after == "(" || after == "<") return as_member | nearby_ | as_any_function();
  return as_member | nearby_;
}

bool Mentions::is_local(size_t at) const {
  const auto declares_it = [&](size_t local) { return local <= at && code_[local] == code_[at]; };
  return std::ranges::any_of(declaration_.locals, declares_it);
}

}  // namespace nvccw::lean
