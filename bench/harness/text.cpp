#include "harness/text.h"

#include <cstdarg>
#include <cstdio>

#include "harness/cell.h"

namespace bench {

std::string format(const char *pattern, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, pattern);
  std::vsnprintf(text, sizeof text, pattern, arguments);
  va_end(arguments);
  return text;
}

std::string size_name(size_t bytes) {
  if (bytes % GiB == 0) return format("%zuGiB", bytes / GiB);
  if (bytes % MiB == 0) return format("%zuMiB", bytes / MiB);
  if (bytes % KiB == 0) return format("%zuKiB", bytes / KiB);
  return format("%zuB", bytes);
}

std::string count_name(size_t count) { return format("1e%zu", std::to_string(count).size() - 1); }

}  // namespace bench
