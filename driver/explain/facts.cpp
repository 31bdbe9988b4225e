#include "driver/explain/facts.hpp"

#include "driver/base/version.hpp"

namespace nvccw {

std::string fact(const Facts& facts, std::string_view name) {
  const auto found = facts.find(name);
  return found == facts.end() ? "" : found->second;
}

bool fact_holds(const Facts& facts, std::string_view condition) {
  if (condition.starts_with('!')) return !fact_holds(facts, condition.substr(1));
  const Words sides = split(condition, " <");
  if (sides.size() != 2) return !fact(facts, condition).empty();
  const auto version = [&](const std::string& side) {
    return Version::parse(leading_integer(side) ? side : fact(facts, side));
  };
  const Version left = version(sides[0]);
  const Version right = version(sides[1]);
  return !left.empty() && !right.empty() && left.release() < right.release();
}

std::optional<std::string> fill_in(std::string_view form, const Facts& facts) {
  std::string text;
  for (size_t open = 0; (open = form.find('{')) != std::string_view::npos;) {
    const std::string_view name = between(form, "{", "}");
    const bool is_condition = name.starts_with('?');
    if (!fact_holds(facts, name.substr(is_condition ? 1 : 0))) return {};
    text.append(form.substr(0, open)).append(is_condition ? "" : fact(facts, name));
    form.remove_prefix(std::min(form.size(), open + name.size() + 2));
  }
  return text.append(form);
}

Words fill_in_each(const Words& forms, const Facts& facts) {
  Words filled;
  for (const auto& form : forms) {
    if (auto text = fill_in(form, facts)) filled.push_back(std::move(*text));
  }
  return filled;
}

}  // namespace nvccw
