#pragma once

#include <optional>
#include <string>

namespace bench {

// Points Strake's disk cache at a new, empty folder for as long as it lives.
class TemporaryCache {
 public:
  TemporaryCache();
  ~TemporaryCache();
  TemporaryCache(const TemporaryCache &) = delete;
  TemporaryCache &operator=(const TemporaryCache &) = delete;

 private:
  std::string folder_;
  std::optional<std::string> previous_;
};

}  // namespace bench
