#pragma once

#include <span>
#include <string_view>

namespace nvccw {

// A TOML file under config/, built into the binary. A warm compile parses none of them.
struct KnowledgeFile {
  std::string_view name;  // relative to config/
  std::string_view text;
};

std::span<const KnowledgeFile> knowledge_files();
std::string_view knowledge_text(std::string_view name);

}  // namespace nvccw
