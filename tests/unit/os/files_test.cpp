#include "driver/os/files.hpp"

#include "tests/unit/support.hpp"

namespace nvccw::testing {

TEST_CASE("a moment that was awaited divides the files by their dates") {
  const Tree tree;
  for (int count = 0; count < 20; ++count) {
    const fs::path before = tree.add("before" + std::to_string(count));
    const os::Moment moment = os::now();
    os::await_file_clock(moment);

    CHECK(os::file_clock() > moment);
    CHECK(os::is_written_since(tree.add("after" + std::to_string(count)), moment));
    CHECK_FALSE(os::is_written_since(before, moment));
  }
}

TEST_CASE("the wait ends for a moment that the clock does not reach") {
  const os::Moment tomorrow = os::now() + (os::Moment{24} * 3600 * 1'000'000'000);
  os::await_file_clock(tomorrow);
  CHECK(os::file_clock() < tomorrow);
}

TEST_CASE("a date in whole seconds may have been rounded down by two") {
  constexpr os::Moment second = 1'000'000'000;
  const Tree tree;
  const fs::path file = tree.add("file");
  fs::last_write_time(file, 100);

  CHECK(os::is_written_since(file, 102 * second));
  CHECK_FALSE(os::is_written_since(file, 103 * second));
  CHECK_FALSE(os::is_written_since(tree.root() / "missing", 0));
}

}  // namespace nvccw::testing
