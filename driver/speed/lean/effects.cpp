#include "driver/speed/lean/effects.hpp"

#include "driver/base/text.hpp"

namespace nvccw::lean {
namespace {

bool is_emitted_on_use(const Head& head) {
  return head.is_template || head.says("inline") || head.says("__inline") || head.says("constexpr");
}

// A header cannot define a variable in another way, since each source would define it anew.
bool may_define_variable(const Head& head, Setting setting) {
  return setting.is_internal || head.says("static") || head.says("const") || head.says("inline");
}

// `static Registration first(table);` reads like a function's declaration.
bool may_be_variable(const Code& code, const Head& head, Setting setting) {
  const std::vector<Span> parameters = code.items(head.parameters);
  if (!may_define_variable(head, setting) || parameters.empty()) return false;
  if (head.says("void") || head.is_indirect) return false;

  const Span first = parameters.front();
  const auto type = leading_type(code, first);
  return code[first.begin] != "const" && (!type || code.next_part(*type, first.end) == first.end);
}

bool calls_nothing(const Code& code, Span initialiser) {
  for (size_t at = initialiser.begin; at < initialiser.end; ++at) {
    if (code[at] == "new") return false;

    const bool is_call = code.is_name(at - 1) || contains(">)]}", code[at - 1]);
    if (code[at] == "(" && is_call) return false;
    if (code[at] == "reinterpret_cast" || code[at] == "sizeof")
      at = code.next_part(at, initialiser.end);
  }
  return true;
}

bool is_idle_variable(const Code& code, const Head& head, Setting setting) {
  if (head.says("extern")) return !head.is_definition;
  if (head.is_template || head.says("constexpr")) return true;

  // A library's own class may have a constructor that registers something.
  return may_define_variable(head, setting) && head.is_definition && !setting.has_library_type &&
         calls_nothing(code, head.initialiser);
}

}  // namespace

bool is_idle(const Code& code, const Head& head, Setting setting) {
  if (head.has_effect) return false;

  switch (head.shape) {
    case Shape::class_type:
    case Shape::alias:
    case Shape::namespace_alias:
    case Shape::plain_enum:
    case Shape::import:
    case Shape::assertion:
      return true;
    case Shape::variable:
      return is_idle_variable(code, head, setting);
    case Shape::function:
    case Shape::constructor:
    case Shape::operator_function:
      if (head.is_definition) return is_emitted_on_use(head);
      return head.is_template || head.says("extern") || !may_be_variable(code, head, setting);
    case Shape::other:
      break;
  }
  return false;
}

bool has_effect_as_member(const Head& head) {
  const bool is_function = head.shape == Shape::function || head.shape == Shape::operator_function;
  return head.has_effect ||
         (head.says("static") && head.says("inline") && !head.says("constexpr") && !is_function);
}

}  // namespace nvccw::lean
