#include "backend/host/gather.h"

#include <string.h>

#include "policy/types.h"

/* Inlined where `size` is a constant, so that each copy is a move. */
static inline __attribute__((always_inline)) void gather_items(strake_gather_column column,
                                                               size_t size, size_t first,
                                                               size_t end) {
  const bool has_wide_indices = column.indices.type == STRAKE_U64;
  for (size_t i = first; i < end; i++) {
    const uint64_t index = !column.indices.data ? i
                           : has_wide_indices   ? ((const uint64_t *)column.indices.data)[i]
                                                : ((const uint32_t *)column.indices.data)[i];
    memcpy(strake_view_item(column.to, i),
           size <= sizeof index && !column.from.data ? (const char *)&index
                                                     : strake_view_item(column.from, index),
           size);
  }
}

void strake_gather_range(const strake_gather_job *job, size_t first, size_t count) {
  for (const strake_gather_column *each = job->column; each < job->column + job->columns; each++) {
    const size_t size = strake_type_size(each->to.type), end = first + count;
    switch (size) {
      case 1: gather_items(*each, 1, first, end); break;
      case 2: gather_items(*each, 2, first, end); break;
      case 4: gather_items(*each, 4, first, end); break;
      case 8: gather_items(*each, 8, first, end); break;
      case 16: gather_items(*each, 16, first, end); break;
      default: gather_items(*each, size, first, end);
    }
  }
}
