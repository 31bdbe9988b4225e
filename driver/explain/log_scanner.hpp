#pragma once

#include "driver/explain/catalogue.hpp"
#include "driver/explain/log/log_reader.hpp"

namespace nvccw {

// A sign of the catalogue, seen in a log.
struct Sighting {
  const Diagnostic* diagnostic = nullptr;
  const Sign* sign = nullptr;
  Facts captures;
  size_t line_number = 0;
  std::string excerpt;
};

struct Observations {
  Facts clues;
  std::vector<Sighting> sightings;  // in the log's order
};

// Reads a log of any size in bounded memory.
class LogScanner {
 public:
  LogScanner();
  LogScanner(const LogScanner&) = delete;
  LogScanner& operator=(const LogScanner&) = delete;

  void feed(std::string_view bytes) { reader_.feed(bytes); }
  Observations finish();

 private:
  void note_clues(const Passage& passage);
  void note_signs(const Passage& passage, size_t line_number);

  LogReader reader_;
  Observations seen_;
  std::map<const Sign*, std::vector<Facts>> captured_;
};

Observations scan_log(std::string_view log);

}  // namespace nvccw
