#include "driver/speed/lean/declarations.hpp"

#include <map>
#include <span>

#include "driver/base/text.hpp"
#include "driver/speed/lean/effects.hpp"
#include "driver/speed/lean/needs.hpp"

namespace nvccw::lean {
namespace {

struct Scope {
  Names namespaces{""};      // from the global one inwards, without the inline ones
  bool is_internal = false;  // within a namespace that has no name

  // A namespace that nothing names can be neither searched nor entered.
  [[nodiscard]] std::vector<Need> needs() const {
    std::vector<Need> all;
    for (size_t i = 1; i < namespaces.size(); ++i) all.push_back({namespaces[i], as_namespace});
    return all;
  }
};

class DeclarationReader {
 public:
  explicit DeclarationReader(const Code& code) : code_(code) {}

  Declarations read() {
    whole_.tokens = {0, code_.tokens.size()};
    searches_.add_namespace("");
    note_instantiations();
    read_namespace(whole_.tokens, {});

    for (size_t i = 0; i < whole_.members.size(); ++i) {
      Declaration& declaration = whole_.members[i];
      if (!imported_operators_.contains(i))
        append(declaration.needs, needs_of(code_, heads_[i], declaration, names_, searches_));
      append(declaration.namespaces, heads_[i].qualifiers);
    }
    return {std::move(whole_), std::move(searches_)};
  }

 private:
  // `template class List<int>;` makes every member, for other sources to use.
  void note_instantiations() {
    for (size_t at = 0; at < code_.tokens.size(); ++at) {
      if (code_[at] != "template" || code_[at - 1] == "extern") continue;
      if (code_[at + 1] != "class" && code_[at + 1] != "struct") continue;

      const size_t end = end_of_declaration(code_, {at, code_.tokens.size()});
      for (size_t name = at; name < end; ++name) instantiated_.insert(code_[name]);
    }
  }

  // The brace with which a namespace or an extern "C" block opens.
  [[nodiscard]] std::optional<size_t> scope_at(size_t at) const {
    if (code_[at] == "extern" && code_[at + 1].starts_with('"') && code_[at + 2] == "{")
      return at + 2;
    if (code_[at] != "namespace" && (code_[at] != "inline" || code_[at + 1] != "namespace"))
      return {};

    while (code_.is_name(at) || code_[at] == "::") at = code_.skip_attributes(at + 1);
    if (code_[at] != "{") return {};
    return at;
  }

  // The names of an inline namespace are its parent's too, also where it is opened anew.
  Scope inner_scope(Scope scope, Span opening) {
    if (code_[opening.begin] == "extern") return scope;
    scope.is_internal = scope.is_internal || code_[opening.end - 1] == "namespace";

    bool is_inline = false;
    for (size_t at = opening.begin; at < opening.end; at = code_.skip_attributes(at + 1)) {
      const std::string_view name = code_[at];
      is_inline = is_inline || name == "inline";
      if (!code_.is_name(at) || name == "inline" || name == "namespace") continue;

      searches_.add_namespace(name);
      if (is_inline) inline_namespaces_.emplace(scope.namespaces.back(), name);
      if (inline_namespaces_.contains({scope.namespaces.back(), name})) {
        searches_.add_way(name, scope.namespaces.back());
      } else {
        scope.namespaces.push_back(name);
      }
    }
    return scope;
  }

  void read_namespace(Span body, const Scope& scope) {
    bool must_stay = false;
    for (size_t at = body.begin; at < body.end;) {
      if (const auto brace = scope_at(at)) {
        read_namespace({*brace + 1, code_.next(*brace) - 1}, inner_scope(scope, {at, *brace}));
        at = code_.next(*brace);
        continue;
      }

      const Span tokens{at, end_of_declaration(code_, {at, body.end})};
      at = tokens.end;
      note_searches(tokens, scope);
      if (code_[tokens.begin] == ";" || add_if_idle(tokens, scope)) continue;

      must_stay = true;
      note_virtual_functions(tokens);
    }
    if (must_stay) append(whole_.implies, scope.needs());
  }

  // A class's table calls these unnamed, wherever they are defined or overridden.
  void note_virtual_functions(Span tokens) {
    bool is_virtual = false;
    for (size_t at = tokens.begin; at < tokens.end; ++at) {
      if (code_[at] == "virtual") is_virtual = true;
      if (code_[at] == ";" || code_[at] == "{") is_virtual = false;
      if (is_virtual && code_.is_name(at) && code_[at + 1] == "(")
        whole_.implies.push_back({code_[at], as_member});
    }
  }

  // A using-directive within a function counts for the whole of its namespace.
  void note_searches(Span tokens, const Scope& scope) {
    for (size_t at = tokens.begin; at < tokens.end; ++at) {
      if (code_[at] != "namespace") continue;

      size_t last = at;
      while (last + 1 < tokens.end && code_[last + 1] != ";") ++last;
      const bool is_directive = code_[at - 1] == "using";
      searches_.add_way(is_directive ? scope.namespaces.back() : code_[at + 1], code_[last]);
    }
  }

  bool add_if_idle(Span tokens, const Scope& scope) {
    for (size_t at = tokens.begin; at < tokens.end; ++at) {
      if (code_.tokens[at].origin != Origin::library) return false;
    }

    Head head = read_head(code_, tokens);
    note_name(head, scope);

    const auto is_type = [&](std::string_view name) {
      return names_.classes.contains(name) || names_.others.contains(name);
    };
    if (!is_idle(code_, head, {scope.is_internal, std::ranges::any_of(head.specifiers, is_type)}))
      return false;

    Declaration declaration{.tokens = tokens,
                            .needs = scope.needs(),
                            .namespaces = scope.namespaces,
                            .locals = head.locals};
    if (!read_members(head, head, declaration) && !head.is_template) return false;

    note_operator(head, scope);
    whole_.members.push_back(std::move(declaration));
    heads_.push_back(std::move(head));
    return true;
  }

  void note_name(const Head& head, const Scope& scope) {
    const Meanings home = head.owner ? as_any_type() : in_namespace(scope.namespaces.back());
    if (head.shape == Shape::alias || head.shape == Shape::variable)
      names_.others[head.name] |= home;
    if (head.shape == Shape::class_type && head.arguments.end == 0)
      names_.classes[head.name] |= home;
    if (head.shape != Shape::import) return;

    const bool may_be_class = names_.classes.contains(head.name) && head.source != "std";
    (may_be_class ? names_.imported : names_.others)[head.name] |= home;
  }

  // `using c10::operator==;` fails unless one such operator is left.
  void note_operator(const Head& head, const Scope& scope) {
    if (head.shape == Shape::operator_function && !head.owner)
      first_operators_.try_emplace({scope.namespaces.back(), head.sign}, heads_.size());

    const auto first = first_operators_.find({head.source, head.sign});
    if (head.shape == Shape::import && first != first_operators_.end())
      imported_operators_.insert(first->second);
  }

  // False where a member runs code at the program's start.
  bool read_members(const Head& of_class, const Head& of_outermost, Declaration& outermost) {
    const bool is_outermost = &of_class == &of_outermost;
    const bool keeps_functions =
        instantiated_.contains(of_class.name) || instantiated_.contains(of_outermost.name);

    bool are_idle = true;
    for (size_t at = of_class.body.begin; at < of_class.body.end;) {
      if (code_.is_name(at) && code_[at + 1] == ":") {
        at += 2;
        continue;
      }

      const Span tokens{at, end_of_declaration(code_, {at, of_class.body.end})};
      at = tokens.end;
      const Head head = read_head(code_, tokens);
      note_member(of_class, head);
      if (has_effect_as_member(head)) are_idle = false;

      const bool is_own_function = head.shape == Shape::function && !head.says("friend");
      if (is_own_function && is_outermost) outermost.functions.push_back(head.name);

      if (head.shape == Shape::class_type && head.says("friend")) {
        outermost.members.push_back({tokens, {{head.name, as_any_type() | as_member}}});
      } else if (head.shape == Shape::class_type) {
        are_idle = read_members(head, of_outermost, outermost) && are_idle;
      } else if (is_own_function && !head.is_virtual && !keeps_functions) {
        outermost.members.push_back(
            {.tokens = tokens, .needs = {{head.name, as_member}}, .locals = head.locals});
      } else if (head.shape == Shape::function) {
        outermost.implies.push_back({head.name, is_own_function ? as_member : as_any_function()});
      }
    }
    return are_idle;
  }

  void note_member(const Head& of_class, const Head& member) {
    if (member.shape == Shape::class_type && !member.says("friend"))
      names_.nested.emplace(of_class.name, member.name);
    if (member.shape == Shape::import || is_converting(of_class, member))
      names_.converting.insert(of_class.name);
  }

  [[nodiscard]] bool is_converting(const Head& of_class, const Head& member) const {
    if (member.shape != Shape::constructor || member.says("explicit")) return false;

    const std::vector<Span> parameters = code_.items(member.parameters);
    if (parameters.empty()) return false;
    if (parameters.size() > 1) {
      const auto second =
          std::span(code_.tokens).first(parameters[1].end).subspan(parameters[1].begin);
      if (find_by(second, &Token::text, "=") == nullptr &&
          find_by(second, &Token::text, "...") == nullptr)
        return false;
    }

    const auto first = leading_type(code_, parameters.front());
    return !first || code_[*first] != of_class.name;
  }

  const Code& code_;
  Declaration whole_;
  std::vector<Head> heads_;  // of its members
  Searches searches_;
  LibraryNames names_;
  std::set<NameIn> inline_namespaces_;
  std::map<NameIn, size_t> first_operators_;  // by their sign, as indices of the members
  std::set<size_t> imported_operators_;
  NameSet instantiated_;
};

}  // namespace

Declarations read_declarations(const Code& code) { return DeclarationReader(code).read(); }

}  // namespace nvccw::lean
