/* What the programs and the plugin that are built against the released headers share. */
#ifndef STRAKE_TESTS_RELEASED_FIXTURE_H
#define STRAKE_TESTS_RELEASED_FIXTURE_H

#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, __FILE__, __LINE__, #condition)
#define OK(call) REQUIRE((call) == STRAKE_OK)

static inline void require(bool holds, const char *file, int line, const char *condition) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nLast error: %s\n", file, line, condition,
          strake_last_error());
  exit(1);
}

/* A read-only copy, past whose end any access faults. Bytes [junk, junk_end) are not zero, as a
 * struct's padding need not be. */
static inline const void *at_page_end(const void *from, size_t size, size_t junk, size_t junk_end) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED && mprotect(pages, page, PROT_READ | PROT_WRITE) == 0);
  char *copy = memcpy(pages + page - size, from, size);
  memset(copy + junk, 0xA5, junk_end - junk);
  REQUIRE(mprotect(pages, page, PROT_READ) == 0);
  return copy;
}

/* Each struct has at most one run of padding, which follows `field` and ends at a multiple of 8. */
#define END_OF(Args, field) (offsetof(Args, field) + sizeof(((Args *)0)->field))
#define GUARDED(Args, field, ...)                                      \
  at_page_end(&(Args){__VA_ARGS__}, sizeof(Args), END_OF(Args, field), \
              (END_OF(Args, field) + 7) / 8 * 8)

#define TRANSFORM_ARGS(...) GUARDED(strake_transform_args, out, __VA_ARGS__)
#define SCAN_ARGS(...) GUARDED(strake_scan_args, exclusive, __VA_ARGS__)
#define REDUCE_ARGS(...) GUARDED(strake_reduce_args, accumulator, __VA_ARGS__)
#define COPY_IF_ARGS(...) GUARDED(strake_copy_if_args, has_capacity, __VA_ARGS__)
#define SORT_ARGS(...) GUARDED(strake_sort_args, descending, __VA_ARGS__)
#define TUNE_ARGS(...) GUARDED(strake_tune_args, type, __VA_ARGS__)

/* Exits as skipped where cuda does not open, unless STRAKE_REQUIRE_GPU=1. */
static inline strake_policy *open_or_skip(const char *spec) {
  const char *required = getenv("STRAKE_REQUIRE_GPU");
  const bool may_skip = strcmp(spec, "cuda") == 0 && !(required && strcmp(required, "1") == 0);
  strake_policy *policy;
  const strake_status status = strake_policy_open(spec, &policy);
  if (may_skip && status == STRAKE_ERROR_UNAVAILABLE) {
    printf("skipped: %s\n", strake_last_error());
    exit(SKIPPED_STATUS);
  }
  OK(status);
  return policy;
}

static inline uint32_t scrambled(size_t i) {
  const uint64_t product = (i + 1) * 0x9E3779B97F4A7C15U;
  return (uint32_t)((product ^ product >> 29) * 0xBF58476D1CE4E5B9U >> 32);
}

/* In (-1, 1), and of such different sizes that another order of addition gives other bits. */
static inline float real_item(size_t i) {
  const uint32_t bits = scrambled(i);
  return (float)((int32_t)(bits >> 8) - (1 << 23)) * 0x1p-23F / (float)(1 << bits % 16);
}

/* FNV-1a. */
static inline uint64_t checksum(const void *data, size_t size) {
  uint64_t sum = 0xCBF29CE484222325U;
  for (size_t i = 0; i < size; i++) sum = (sum ^ ((const uint8_t *)data)[i]) * 0x100000001B3U;
  return sum;
}

static inline bool is_as_released(const char *name, uint64_t sum, uint64_t released) {
  if (sum != released)
    fprintf(stderr, "%s: the checksum is 0x%016jx, and was 0x%016jx\n", name, (uintmax_t)sum,
            (uintmax_t)released);
  return sum == released;
}

#endif
