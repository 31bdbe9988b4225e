#include "driver/explain/gpu_families.hpp"

#include "driver/explain/toml_rows.hpp"

namespace nvccw {
namespace {

struct GpuFamily {
  int number = 0;
  Facts facts;
};

const std::vector<GpuFamily>& gpu_families() {
  static const auto families =
      toml_rows::each(toml_rows::file("gpus.toml"), "architectures", [](const toml::table& row) {
        return GpuFamily{row["sm"].value_or(0),
                         {{"gpu_family", toml_rows::text(row, "family")},
                          {"first_cuda", toml_rows::text(row, "first")},
                          {"last_cuda", toml_rows::text(row, "last")},
                          {"arch_release", toml_rows::text(row, "install")}}};
      });
  return families;
}

}  // namespace

void add_architecture_facts(Facts& facts) {
  const Words pieces = split(to_lower(fact(facts, "arch")), "_");
  if (pieces.size() != 2 || !has(Words{"sm", "compute", "lto"}, pieces[0])) return;
  const std::string digits = pieces[1].substr(0, pieces[1].find_first_of("af"));
  if (!is_digits(digits)) return;
  const int number = leading_integer(digits).value_or(0);
  facts["sm"] = "sm_" + pieces[1];
  facts["arch_is_later"] = truth(number > gpu_families().back().number && digits.size() == 3);
  for (const auto& family : gpu_families()) {
    if (family.number == number) facts.insert(family.facts.begin(), family.facts.end());
  }
}

}  // namespace nvccw
