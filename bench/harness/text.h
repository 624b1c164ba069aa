#pragma once

#include <cstddef>
#include <string>

namespace bench {

std::string format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

// "48MiB": the largest unit that divides `bytes`.
std::string size_name(size_t bytes);

// "1e6", for a power of ten.
std::string count_name(size_t count);

}  // namespace bench
