#include "shims/overlay.hpp"

#include "tests/unit/support.hpp"

namespace nvccw {
namespace {

TEST_CASE("the clashing names come from the trial, whichever they are") {
  const std::string clash =
      "(79): error: exception specification is incompatible with that of previous function ";
  CHECK(clashing_math_names("/usr/include/bits/mathcalls.h" + clash + "\"tanpif\" (declared)\n" +
                            "/usr/include/bits/mathcalls.h" + clash + "\"tanpi\"\n" + "mine.h" +
                            clash + "\"mine\"\n") == Words{"tanpi", "tanpif"});
}

TEST_CASE("a plain name is renamed for double alone, also when it ends like a suffix") {
  const std::string header = overlay_header({"erf", "erff"});
  CHECK(contains(header, "#if __MATH_DECLARING_DOUBLE\n#define erf "));
  CHECK_FALSE(contains(header, "#if __MATH_DECLARING_DOUBLE\n#define erff "));
}

}  // namespace
}  // namespace nvccw
