#include "harness/temporary_cache.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace bench {

constexpr char variable[] = "STRAKE_CACHE_DIR";

TemporaryCache::TemporaryCache()
    : folder_(std::filesystem::temp_directory_path() / "strake-bench-XXXXXX") {
  if (!mkdtemp(folder_.data())) throw std::system_error(errno, std::generic_category(), folder_);
  if (const char *previous = std::getenv(variable)) previous_ = previous;
  setenv(variable, folder_.c_str(), 1);
}

TemporaryCache::~TemporaryCache() {
  if (previous_)
    setenv(variable, previous_->c_str(), 1);
  else
    unsetenv(variable);
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

}  // namespace bench
