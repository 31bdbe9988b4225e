#include "driver/speed/lean/meanings.hpp"

#include "driver/base/text.hpp"

namespace nvccw::lean {
namespace {

constexpr size_t first_namespace_bit = 4;
constexpr size_t namespace_count = (Meanings().size() - first_namespace_bit) / 2;

Meanings every_second_from(size_t first) {
  Meanings meanings;
  for (size_t bit = first; bit < meanings.size(); bit += 2) meanings.set(bit);
  return meanings;
}

}  // namespace

Meanings as_anything() { return ~Meanings(); }

Meanings as_any_type() {
  static const Meanings types = every_second_from(first_namespace_bit);
  return types;
}

Meanings as_any_function() { return as_any_type() << 1U; }

Meanings in_namespace(std::string_view name) {
  static std::unordered_map<std::string, size_t> numbers;
  const size_t number = numbers.try_emplace(std::string(name), numbers.size()).first->second;
  return Meanings(3U) << (first_namespace_bit + 2 * (number % namespace_count));
}

const Meanings& Searches::from(std::string_view name) {
  const auto [known, is_new] = known_.try_emplace(name);
  if (!is_new || !leads_to_.contains(name)) return known->second;

  std::vector<std::string_view> reached{name};
  for (size_t i = 0; i < reached.size(); ++i) {
    known->second |= in_namespace(reached[i]);
    for (const std::string_view next : leads_to_.at(reached[i])) {
      if (leads_to_.contains(next)) add_once(reached, next);
    }
  }
  return known->second;
}

}  // namespace nvccw::lean
