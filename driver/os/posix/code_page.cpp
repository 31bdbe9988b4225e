#include "driver/os/code_page.hpp"

namespace nvccw::os {

std::optional<std::string> in_console_code_page(std::string_view text) { return std::string(text); }

}  // namespace nvccw::os
