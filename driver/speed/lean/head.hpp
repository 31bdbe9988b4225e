#pragma once

#include "driver/speed/lean/tokens.hpp"

// What the tokens of one declaration say of it. There is no table of symbols behind this, so it
// knows a few plain shapes, and calls all else `other`.
namespace nvccw::lean {

using Names = std::vector<std::string_view>;

enum class Shape {
  other,
  class_type,  // also an enum class
  alias,       // using NAME = and typedef
  namespace_alias,
  plain_enum,  // it has no name here, since it declares its values too
  import,      // using space::NAME; without a name, any other using
  assertion,
  variable,
  function,
  constructor,  // also a destructor, and a deduction guide
  operator_function,
};

struct Head {
  Shape shape = Shape::other;
  std::string_view name;
  std::string_view sign;        // the token after `operator`, also in an import
  std::optional<size_t> owner;  // the token of the last of the qualifiers
  Names qualifiers;             // of the name: classes and namespaces
  std::string_view source;      // the last of an import's qualifiers
  Span arguments;               // a specialisation's template arguments
  Span parameters;              // a function's
  Span initialiser;             // a variable's
  Span body;                    // a class's
  Names specifiers;      // every name before its own, but for template parameters and attributes
  Names template_names;  // every name in its template parameters
  std::vector<size_t> locals;  // the tokens that declare its parameters, or an enum's values
  bool is_template = false;
  bool is_indirect = false;    // its type is a reference or a pointer
  bool is_definition = false;  // it has a body or an initialiser
  bool is_virtual = false;
  bool has_effect = false;  // by an attribute: see config/lean.toml

  [[nodiscard]] bool says(std::string_view specifier) const;
};

// The index after the declaration that starts at `within.begin`.
size_t end_of_declaration(const Code& code, Span within);

Head read_head(const Code& code, Span declaration);

// The index of the last name in the type with which a parameter or an argument starts: that of
// Tensor in `const at::Tensor& self`. Nothing where that name may not be the type's own.
std::optional<size_t> leading_type(const Code& code, Span item);

}  // namespace nvccw::lean
