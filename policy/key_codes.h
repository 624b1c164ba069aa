/* A top-k gives each key a code, of which the least is the best. A code takes only a few
 * operations, since it leaves keys that tie with adjacent codes: the two zeros, and perhaps the
 * NaNs. The first code of such a run is the rank of all. Keys and codes fill the top of a word. */
#ifndef STRAKE_POLICY_KEY_CODES_H
#define STRAKE_POLICY_KEY_CODES_H

#include <strake/backend.h>

#include "policy/types.h"

typedef struct strake_key_codes {
  uint64_t magnitude; /* the bits that a negative real inverts */
  uint64_t flip, rotation;
  uint64_t zero, zero_span; /* a run's first code, and how far its last is from that */
  uint64_t nan, nan_span;
} strake_key_codes;

static inline uint64_t strake_code_of(const strake_key_codes *codes, uint64_t key) {
  return (key ^ (-(key >> 63) & codes->magnitude) ^ codes->flip) + codes->rotation;
}

static inline uint64_t strake_first_tied_code(const strake_key_codes *codes, uint64_t code) {
  if (code - codes->zero <= codes->zero_span) return codes->zero;
  return code - codes->nan <= codes->nan_span ? codes->nan : code;
}

static inline uint64_t strake_last_tied_code(const strake_key_codes *codes, uint64_t code) {
  if (code - codes->zero <= codes->zero_span) return codes->zero + codes->zero_span;
  return code - codes->nan <= codes->nan_span ? codes->nan + codes->nan_span : code;
}

static inline strake_key_codes strake_key_codes_of(const strake_top_k_job *job) {
  const strake_type type = job->keys.type;
  const uint64_t sign = (uint64_t)1 << 63, unit = sign >> (8 * strake_type_size(type) - 1);
  strake_key_codes codes = {.flip = job->smallest ? 0 : -unit};
  if (strake_type_is_integer(type)) {
    if (strake_type_is_signed(type)) codes.flip ^= sign;
    return codes;
  }
  codes.flip ^= sign;
  codes.magnitude = sign - unit;
  if (job->nans_greatest) {
    /* The negative NaNs wrap round to join the others. */
    const uint64_t of_one_sign = codes.magnitude - strake_infinity_bits(type) * unit;
    codes.rotation = job->smallest ? -of_one_sign : of_one_sign;
    codes.nan = job->smallest ? -2 * of_one_sign : 0;
    codes.nan_span = 2 * of_one_sign - unit;
  }
  codes.zero = sign - unit + codes.rotation;
  codes.zero_span = unit;
  return codes;
}

#endif
