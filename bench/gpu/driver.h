// The driver's own copy and memsets.
#pragma once

#include <cstdint>

#include "gpu/buffer.h"

namespace bench::gpu {

// Both limits work from the aligned start of a slot, whatever the cell's own alignment.
Limit copy_limit(const Device &device, const Buffer &to, const Buffer &from, size_t bytes);
Limit memset_limit(const Device &device, const Buffer &to, size_t bytes);

void memset_rows(const Device &device, void *first, size_t pitch, uint32_t word,
                 size_t words_per_row, size_t rows);

}  // namespace bench::gpu
