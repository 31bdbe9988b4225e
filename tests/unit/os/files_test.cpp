#include "driver/os/files.hpp"

#include "tests/unit/support.hpp"

namespace nvccw::testing {
namespace {

os::Moment date_of(const fs::path& file) {
  return os::stamp_of(file).value_or(os::FileStamp{}).time;
}

}  // namespace

TEST_CASE("a moment that was awaited divides the files by their dates") {
  const Tree tree;
  for (int count = 0; count < 20; ++count) {
    const fs::path before = tree.add("before" + std::to_string(count));
    const os::Moment moment = os::now();
    os::await_file_clock(moment);

    CHECK(date_of(before) < moment);
    CHECK(date_of(tree.add("after" + std::to_string(count))) > moment);
  }
}

TEST_CASE("the wait ends for a moment that the clock does not reach") {
  const os::Moment tomorrow = os::now() + (os::Moment{24} * 3600 * 1'000'000'000);
  os::await_file_clock(tomorrow, {"/", "/usr"});
  CHECK(os::file_clock("/") < tomorrow);
}

TEST_CASE("a date in whole seconds may have been rounded down by two") {
  constexpr os::Moment second = 1'000'000'000;
  CHECK(os::FileStamp{.time = 100 * second}.may_be_since(102 * second));
  CHECK_FALSE(os::FileStamp{.time = 100 * second}.may_be_since(103 * second));
  CHECK_FALSE(os::FileStamp{.time = (100 * second) + 1}.may_be_since(101 * second));
}

}  // namespace nvccw::testing
