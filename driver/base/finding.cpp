#include "driver/base/finding.hpp"

#include <fmt/format.h>

namespace nvccw {
namespace {

// Some callers decode nvcc's output strictly, in an encoding that nvccw cannot know.
std::string escape_to_ascii(std::string_view text) {
  std::string ascii;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= ' ' && byte <= '~') {
      ascii += letter;
    } else {
      ascii += fmt::format("\\x{:02x}", byte);
    }
  }
  return ascii;
}

}  // namespace

std::string render(const Finding& finding, std::string_view severity) {
  std::string text =
      fmt::format("nvccw: {}: {} [{}]\n", severity, escape_to_ascii(finding.summary), finding.code);
  for (const auto& note : finding.notes) text += "  note: " + escape_to_ascii(note) + "\n";
  for (const auto& help : finding.help) text += "  help: " + escape_to_ascii(help) + "\n";
  return text;
}

}  // namespace nvccw
