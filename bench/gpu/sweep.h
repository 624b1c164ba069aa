#pragma once

#include <vector>

#include "harness/cell.h"

namespace bench::gpu {

// The item counts at which every algorithm has a cell.
constexpr size_t sweep_counts[] = {1 << 10, 1 << 13, 1 << 16, 1 << 19, 1 << 22, 1 << 25, 1 << 28};

inline Set set_for(size_t count) { return count == 1 << 28 ? Set::standard : Set::full; }

// Every power of two from 1 KiB to 4 GiB, and the halfway points from 16 to 256 MiB, where a
// launch is too long to be all latency and too short to hide its start and end.
inline std::vector<size_t> sweep_sizes() {
  std::vector<size_t> sizes;
  for (size_t bytes = KiB; bytes <= 4 * GiB; bytes *= 2) {
    sizes.push_back(bytes);
    if (bytes >= 16 * MiB && bytes < 256 * MiB) sizes.push_back(bytes + bytes / 2);
  }
  return sizes;
}

}  // namespace bench::gpu
