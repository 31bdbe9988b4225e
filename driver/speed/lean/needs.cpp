#include "driver/speed/lean/needs.hpp"

#include "driver/base/text.hpp"

namespace nvccw::lean {
namespace {

class NeedFinder {
 public:
  NeedFinder(const Code& code, const Head& head, const Declaration& declaration,
             const LibraryNames& names, Searches& searches)
      : code_(code), head_(head), declaration_(declaration), names_(names), searches_(searches) {}

  std::vector<Need> find() {
    if (!head_.name.empty()) needs_.push_back({head_.name, meanings_of_name()});
    if (head_.owner) need_if_class(*head_.owner);

    for (const Span argument : code_.items(head_.arguments)) {
      if (const auto type = leading_type(code_, argument)) need_if_class(*type);
    }

    // An assertion matters only to a program that has the classes of which it speaks.
    if (head_.shape == Shape::assertion) {
      for (size_t at = declaration_.tokens.begin; at < declaration_.tokens.end; ++at)
        need_if_class(at);
    }

    // An operator has no name, so it goes only with a class that one of its operands must have.
    if (head_.shape != Shape::operator_function || head_.owner) return needs_;
    for (const Span parameter : code_.items(head_.parameters)) {
      const auto type = leading_type(code_, parameter);
      if (type && takes_only_that_class(*type)) need_if_class(*type);
    }
    return needs_;
  }

 private:
  [[nodiscard]] Meanings meanings_of_name() const {
    const Meanings at_home = in_namespace(declaration_.namespaces.back());
    if (head_.shape == Shape::namespace_alias) return as_namespace;
    if (head_.shape == Shape::import) return at_home;

    // The primary template of a specialisation may be a stranger's.
    const bool is_specialisation = head_.arguments.end != 0 && head_.shape != Shape::function;
    if (is_specialisation || head_.shape == Shape::constructor) return as_anything();

    const Meanings kind = head_.shape == Shape::function ? as_any_function() : as_any_type();
    if (!head_.owner) return kind & at_home;
    if (searches_.is_namespace(code_[*head_.owner])) return kind | as_member;
    return as_member;
  }

  // Nothing can be of a class that is never named.
  void need_if_class(size_t at) {
    if (code_[at - 1] == "::" && names_.nested.contains({code_[at - 2], code_[at]})) at -= 2;

    const std::string_view name = code_[at];
    const auto found = names_.classes.find(name);
    if (found == names_.classes.end() || has(head_.template_names, name) ||
        searches_.is_namespace(name))
      return;

    Meanings visible;
    if (code_[at - 1] == "::") {
      visible = searches_.from(code_[at - 2]);
    } else {
      for (const std::string_view space : declaration_.namespaces) visible |= searches_.from(space);
    }

    const auto imported = names_.imported.find(name);
    if (imported != names_.imported.end() && (visible & imported->second).any())
      visible = as_anything();

    const auto other = names_.others.find(name);
    if (other != names_.others.end() && (visible & other->second).any()) return;

    const Meanings meanings = visible & found->second & as_any_type();
    if (meanings.any()) needs_.push_back({name, meanings});
  }

  // An argument becomes a parameter's class by itself only through a converting constructor, and
  // not where the class's template arguments are deduced.
  [[nodiscard]] bool takes_only_that_class(size_t type) const {
    const bool is_deduced = code_[type + 1] == "<" && has(head_.template_names, code_[type + 2]) &&
                            (code_[type + 3] == ">" || code_[type + 3] == ",");
    return is_deduced || !names_.converting.contains(code_[type]);
  }

  const Code& code_;
  const Head& head_;
  const Declaration& declaration_;
  const LibraryNames& names_;
  Searches& searches_;
  std::vector<Need> needs_;
};

}  // namespace

std::vector<Need> needs_of(const Code& code, const Head& head, const Declaration& declaration,
                           const LibraryNames& names, Searches& searches) {
  return NeedFinder(code, head, declaration, names, searches).find();
}

}  // namespace nvccw::lean
