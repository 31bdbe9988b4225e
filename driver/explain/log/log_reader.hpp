#pragma once

#include <deque>
#include <functional>

#include "driver/explain/log/passage.hpp"

namespace nvccw {

// Cuts a log of any size into passages: each line, with the lines that may continue it. Colour
// codes, the prefixes of build tools and the source lines that compilers echo are left out.
class LogReader {
 public:
  using Handler = std::function<void(const Passage& passage, size_t line_number)>;

  explicit LogReader(Handler handler) : handler_(std::move(handler)) {}

  void feed(std::string_view bytes);
  void finish();

 private:
  struct Line {
    std::string text;
    size_t number = 0;
    bool has_location = false;
  };

  void end_line();
  void hand_over_oldest();

  Handler handler_;
  std::string unfinished_;
  bool follows_return_ = false;
  size_t line_number_ = 1;
  std::deque<Line> waiting_;
};

}  // namespace nvccw
