#include "driver/invocation/option_table.hpp"

#include <array>

#include "driver/base/text.hpp"

namespace nvccw {
namespace {

constexpr auto rows = std::to_array<Option>({
#include "option_rows.inc"
});

const Option* find_option(std::string_view name, std::string_view Option::* spelling) {
  const auto row = std::find_if(rows.begin(), rows.end(),
                                [&](const Option& option) { return option.*spelling == name; });
  return row == rows.end() ? nullptr : &*row;
}

// -Idir, -DNAME=1, -O3
OptionMatch match_joined(std::string_view word) {
  const Option* option = find_option(word.substr(1, 1), &Option::brief);
  if (option == nullptr) return {};
  const std::string_view value = word.substr(2);
  const bool fits = option->value == ValueForm::joined_list ||
                    (option->value == ValueForm::joined_number && is_digits(value));
  return fits ? OptionMatch{option, value} : OptionMatch{};
}

}  // namespace

std::span<const Option> option_table() { return rows; }

OptionMatch match_option(std::string_view word) {
  if (word.size() < 2 || word[0] != '-') return {};
  const size_t equals = word.find('=');
  const std::string_view spelling = word.substr(0, equals);
  const Option* option = word[1] == '-' ? find_option(spelling.substr(2), &Option::name)
                                        : find_option(spelling.substr(1), &Option::brief);
  if (option == nullptr) return match_joined(word);
  if (equals != std::string_view::npos) return {option, word.substr(equals + 1)};
  return {.option = option, .value_follows = option->value != ValueForm::none};
}

}  // namespace nvccw
