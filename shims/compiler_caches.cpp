#include "shims/compiler_caches.hpp"

namespace nvccw {

fs::path publish_cache_stamp(const Situation& /*situation*/) { return {}; }

std::vector<Finding> stale_cache_risks(const Machine& /*machine*/, const Profile& /*profile*/) {
  return {};
}

}  // namespace nvccw
