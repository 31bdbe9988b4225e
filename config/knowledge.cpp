#include "config/knowledge.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace nvccw {
namespace {
#include "knowledge_files.inc"
}  // namespace

std::span<const KnowledgeFile> knowledge_files() { return embedded_files; }

std::string_view knowledge_text(std::string_view name) {
  for (const auto& file : embedded_files) {
    if (file.name == name) return file.text;
  }
  throw std::logic_error("config/" + std::string(name) + " is not built in");
}

}  // namespace nvccw
