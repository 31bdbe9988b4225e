#include "driver/provision/python/portable_headers.hpp"

#include "config/knowledge/knowledge.hpp"

namespace nvccw {

PythonStep step_for_portable_headers(const fs::path& prefix) {
  const std::string script = "python_headers.py";
  return {.purpose = "add the folders Include and libs, from Python's own package on NuGet",
          .words = {interpreter_of({.prefix = prefix}).string(), "-I", "-B", script},
          .files = {{script, std::string(knowledge_text(script))}}};
}

}  // namespace nvccw
