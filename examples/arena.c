/* Strake in the program's own arena: the longest gap between rare events. The three calls are
 * joined by a count that stays in the policy's memory, so only the last one waits. */
#include "example.h"

enum { SAMPLES = 1000000, ARENA_BYTES = 64 << 20, ALIGN = 256 };

static float samples[SAMPLES];

/* For one thread and one stream. Work on a stream runs in order, so a released block can be lent
 * again at once, although queued work may still be using it. */
typedef struct arena {
  char *memory;
  size_t top, peak, blocks;
} arena;

static size_t padded(size_t bytes) { return (bytes + ALIGN - 1) / ALIGN * ALIGN; }

static void *arena_allocate(void *context, size_t bytes, void *stream) {
  (void)stream;
  arena *self = context;
  if (bytes > ARENA_BYTES - self->top) return NULL;
  void *block = self->memory + self->top;
  self->top += padded(bytes);
  if (self->top > self->peak) self->peak = self->top;
  self->blocks++;
  return block;
}

/* Blocks come back in any order. Room under the top one is regained when all are back. */
static void arena_release(void *context, void *block, size_t bytes, void *stream) {
  (void)stream;
  arena *self = context;
  if ((char *)block + padded(bytes) == self->memory + self->top) self->top -= padded(bytes);
  if (--self->blocks == 0) self->top = 0;
}

static uint32_t longest_gap(strake_policy *policy, const float *data, float threshold) {
  uint32_t *times, *count, longest;
  check(strake_alloc_async(policy, SAMPLES * sizeof *times, (void **)&times));
  check(strake_alloc_async(policy, sizeof *count, (void **)&count));
  check(strake_copy_if(
      policy, &(strake_copy_if_args){
                  .n = SAMPLES,
                  .source = "bool is_event(uint32_t i, float x, float least) { return x > least; }",
                  .when = "is_event",
                  .in = {strake_index(), STRAKE_ARRAY(data), STRAKE_VALUE(threshold)},
                  .out = {STRAKE_ARRAY(times)},
                  .count = STRAKE_ARRAY(count)}));
  /* In place, this borrows room for a copy from the arena. */
  check(strake_adjacent_difference(
      policy, &(strake_adjacent_difference_args){.n = SAMPLES,
                                                 .in = STRAKE_ARRAY(times),
                                                 .out = STRAKE_ARRAY(times),
                                                 .limit = STRAKE_ARRAY(count)}));
  check(strake_reduce(policy, &(strake_reduce_args){.n = SAMPLES,
                                                    .op = "max",
                                                    .in = {STRAKE_ARRAY(times)},
                                                    .out = STRAKE_RESULT(longest),
                                                    .limit = STRAKE_ARRAY(count)}));
  check(strake_free_async(policy, count));
  check(strake_free_async(policy, times));
  return longest;
}

int main(void) {
  const float threshold = 0.999F;
  uint32_t expected = 0;
  for (uint32_t i = 0, last = 0; i < SAMPLES; i++) {
    samples[i] = random_fraction();
    if (samples[i] <= threshold) continue;
    if (i - last > expected) expected = i - last;
    last = i;
  }

  strake_policy *parent = open_policy(), *policy;
  float *data = upload(parent, samples, sizeof samples);
  arena own = {.memory = allocate(parent, ARENA_BYTES)};
  const strake_allocator allocator = {.size = sizeof allocator,
                                      .context = &own,
                                      .allocate = arena_allocate,
                                      .release = arena_release};
  check(strake_policy_with_allocator(parent, &allocator, &policy));

  require(longest_gap(policy, data, threshold) == expected, "wrong gap");
  check(strake_policy_trim(policy)); /* a policy may keep a little scratch between calls */
  require(own.blocks == 0, "a block was not given back");
  printf("%s: the longest gap is %u samples; the arena held at most %zu KiB\n",
         strake_policy_backend(policy), expected, own.peak >> 10);

  strake_policy_close(policy);
  check(strake_free(parent, own.memory));
  check(strake_free(parent, data));
  strake_policy_close(parent);
  return 0;
}
