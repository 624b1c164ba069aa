/* What seq and cpu share of a top-k: a segment's items, and storing those that were chosen. */
#ifndef STRAKE_HOST_TOP_K_H
#define STRAKE_HOST_TOP_K_H

#include <string.h>

#include "backend/host/best_items.h"
#include "policy/key_codes.h"

typedef struct strake_span {
  size_t first, length;
} strake_span;

/* Within [0, n), whatever the offsets hold. The job's limit must have been applied to its n. */
strake_span strake_top_k_span(const strake_top_k_job *job, size_t segment);

static inline strake_ranked strake_rank_item(const strake_key_codes *codes, const char *key,
                                             size_t key_size, size_t position) {
  uint64_t bits = 0; /* little-endian */
  memcpy(&bits, key, key_size);
  const uint64_t code = strake_code_of(codes, bits << (64 - 8 * key_size));
  return (strake_ranked){strake_first_tied_code(codes, code), position};
}

/* Puts the segment's best items in the job's order, and stores them. */
void strake_store_best(const strake_top_k_job *job, size_t segment, strake_span span,
                       strake_best_items *best);

/* For a job with `chosen`: stores some of its segments * k items. */
void strake_store_chosen(const strake_top_k_job *job, size_t first, size_t count);

#endif
