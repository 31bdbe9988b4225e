#include "driver/os/windows_command_line.hpp"

#include <random>

#include "tests/unit/support.hpp"

namespace nvccw::os {

TEST_CASE("a Windows command line splits as the C runtime splits it") {
  const auto arguments = [](const std::string& line) {
    const Words argv = split_windows_command_line("nvcc " + line);
    return Words(argv.begin() + 1, argv.end());
  };
  CHECK(arguments("\"x y\"\t z ") == Words{"x y", "z"});
  CHECK(arguments(R"(C:\\dir\ "C:\a b\\" next)") == Words{R"(C:\\dir\)", R"(C:\a b\)", "next"});
  CHECK(arguments(R"(-DX=\"a\" -DY=\\\"b)") == Words{R"(-DX="a")", R"(-DY=\"b)"});
  CHECK(arguments(R"("" "in""side still" "open end)") == Words{"", "in\"side still", "open end"});
  CHECK(split_windows_command_line(R"("C:\a b\"nvcc -V)") == Words{R"(C:\a b\nvcc)", "-V"});
  CHECK(split_windows_command_line("") == Words{""});
}

TEST_CASE("any words survive a Windows command line") {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the same cases on every run
  std::mt19937 random(7);
  const std::string letters = "ab \t\n\"\"\\\\\\%";
  for (int round = 0; round < 2000; ++round) {
    Words argv{R"(C:\Program Files\nvcc.exe)"};
    argv.resize(1 + random() % 5);
    for (size_t i = 1; i < argv.size(); ++i) {
      while (random() % 6 != 0) argv[i] += letters[random() % letters.size()];
    }
    REQUIRE(split_windows_command_line(join_windows_command_line(argv)) == argv);
  }
}

}  // namespace nvccw::os
