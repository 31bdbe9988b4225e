#include "driver/machine/nvcc_profile.hpp"

#include "tests/unit/support.hpp"

namespace nvccw {
namespace {

TEST_CASE("each operation of nvcc.profile meets the environment in its own way") {
  const os::Environment environment({"A=outer", "B=outer", "C=outer", "D=outer"});
  const NvccProfile profile = evaluate_nvcc_profile(
      "# comment = 1\r\nTOP = $(_HERE_)/..\r\nA = $(TOP)\r\nB += x$(_SPACE_)\r\nC =+ y\r\nD ?= "
      "z\r\n",
      "/cuda/bin", environment);
  CHECK(profile.size() == 5);
  CHECK(effective_value(profile, "A", environment) == "/cuda/bin/..");
  CHECK(effective_value(profile, "B", environment) == "x outer");
  CHECK(effective_value(profile, "C", environment) == "outery");
  CHECK(effective_value(profile, "D", environment) == "outer");
  CHECK(effective_value(profile, "D", {}) == "z");
}

TEST_CASE("folders are taken out of flags, and the other flags are kept") {
  const FolderFlags flags = read_folder_flags(R"("-I/a b" "-isystem" "/c" -L/d "-DX=1 2")");
  CHECK(flags.folders == std::vector<fs::path>{"/a b", "/c", "/d"});
  CHECK(flags.others == Words{R"("-DX=1 2")"});
}

}  // namespace
}  // namespace nvccw
