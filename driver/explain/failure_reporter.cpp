#include "driver/explain/failure_reporter.hpp"

#include "driver/explain/explain_failure.hpp"
#include "driver/os/folders.hpp"

namespace nvccw {

bool FailureReporter::starts_flood(std::string_view line) const {
  // gcc and nvcc put colour codes around the word.
  const bool is_error =
      contains(line, "error:") || contains(line, "error\x1b") || contains(line, "error C");
  if (!is_error || !contains(to_lower(line), "include")) return false;
  const std::vector<Cause> causes = causes_in(line, situation_);
  return !causes.empty() && causes.front().diagnostic->floods;
}

std::string_view FailureReporter::pass(os::Stream stream, std::string_view bytes) {
  if (!is_terminal_.contains(stream)) is_terminal_[stream] = os::is_terminal(stream);
  std::string_view shown = bytes;
  if (is_terminal_[stream]) {
    if (!fold_) {
      const fs::path cache = os::user_cache_folder(situation_.environment);
      fold_ =
          std::make_unique<FloodFold>(cache.empty() ? cache : cache / "logs",
                                      [this](std::string_view line) { return starts_flood(line); });
    }
    shown = fold_->pass(bytes, transcript_);
  }
  transcript_.add(bytes);
  if (!shown.empty()) is_mid_line_ = shown.back() != '\n';
  return shown;
}

std::string FailureReporter::conclude(os::ExitStatus status) {
  std::string addition = fold_ ? fold_->finish() : "";
  // A signal is the user's or the build tool's doing.
  if (!status.ok() && status.signal == 0) {
    if (const auto finding = explain_failure(transcript_.text(), machine_, situation_)) {
      addition += render(*finding);
    }
  }
  return is_mid_line_ && !addition.empty() ? "\n" + addition : addition;
}

}  // namespace nvccw
