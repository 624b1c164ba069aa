#pragma once

#include <memory>

#include "gpu/device.h"

namespace bench::gpu {

std::shared_ptr<char> allocate(size_t bytes);

enum class Cache { cold, warm };

// Device memory in equal slots. Each turn gets the next slot, and there are enough that L2 has
// forgotten a slot by the time it comes round again. A warm buffer has only one.
class Buffer {
 public:
  Buffer(size_t slot_bytes, Cache cache);

  char *slot(size_t turn) const { return memory_.get() + turn % slots_ * slot_bytes_; }
  size_t bytes() const { return slots_ * slot_bytes_; }

 private:
  size_t slot_bytes_;
  size_t slots_;
  std::shared_ptr<char> memory_;
};

}  // namespace bench::gpu
