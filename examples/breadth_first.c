/* Breadth-first search of a graph in CSR form, a level at a time. An atomic claims each vertex. */
#include <string.h>

#include "example.h"

enum { VERTICES = 200000, MOST_EDGES = 8 * VERTICES, UNSEEN = -1 };

static uint32_t starts[VERTICES + 1], neighbours[MOST_EDGES], queue[VERTICES];
static int32_t levels[VERTICES], expected[VERTICES];

static const char source[] =
    STRAKE_SOURCE(void visit(uint32_t vertex, const uint32_t *starts, const uint32_t *neighbours,
                             int32_t level, int32_t *levels, uint32_t *next, uint32_t *next_count) {
      for (uint32_t edge = starts[vertex]; edge < starts[vertex + 1]; edge++)
        if (strake_atomic_cas(&levels[neighbours[edge]], -1, level) == -1)
          next[strake_atomic_add(next_count, 1)] = neighbours[edge];
    });

static void make_graph(void) {
  for (uint32_t vertex = 0; vertex < VERTICES; vertex++) {
    starts[vertex + 1] = starts[vertex] + 1 + (uint32_t)(7 * random_fraction());
    for (uint32_t edge = starts[vertex]; edge < starts[vertex + 1]; edge++)
      neighbours[edge] = (uint32_t)((double)random_fraction() * VERTICES);
    levels[vertex] = expected[vertex] = vertex ? UNSEEN : 0;
  }
}

static void search_serially(void) {
  for (size_t head = 0, tail = 1; head < tail; head++)
    for (uint32_t edge = starts[queue[head]]; edge < starts[queue[head] + 1]; edge++) {
      if (expected[neighbours[edge]] != UNSEEN) continue;
      expected[neighbours[edge]] = expected[queue[head]] + 1;
      queue[tail++] = neighbours[edge];
    }
}

int main(void) {
  make_graph();
  strake_policy *policy = open_policy();
  uint32_t *policy_starts = upload(policy, starts, sizeof starts);
  uint32_t *policy_neighbours = upload(policy, neighbours, sizeof neighbours);
  int32_t *policy_levels = upload(policy, levels, sizeof levels);

  /* One queue holds every level. Its order varies from run to run, but the levels do not. */
  uint32_t *policy_queue = upload(policy, queue, sizeof queue), head = 0, tail = 1;
  uint32_t *policy_tail = upload(policy, &tail, sizeof tail);
  int32_t level = 0;
  while (head < tail) {
    level++;
    check(strake_transform(
        policy, &(strake_transform_args){
                    .n = tail - head,
                    .source = source,
                    .fn = "visit",
                    .in = {STRAKE_ARRAY(policy_queue + head), STRAKE_POINTER(policy_starts),
                           STRAKE_POINTER(policy_neighbours), STRAKE_VALUE(level),
                           STRAKE_POINTER(policy_levels), STRAKE_POINTER(policy_queue),
                           STRAKE_POINTER(policy_tail)}}));
    head = tail;
    check(strake_copy(policy, &tail, policy_tail, sizeof tail));
  }
  take_back(policy, levels, policy_levels, sizeof levels);

  search_serially();
  require(memcmp(levels, expected, sizeof levels) == 0, "wrong levels");
  printf("%s: reached %u of %d vertices in %d levels\n", strake_policy_backend(policy), tail,
         VERTICES, level);
  check(strake_free(policy, policy_starts));
  check(strake_free(policy, policy_neighbours));
  check(strake_free(policy, policy_queue));
  check(strake_free(policy, policy_tail));
  strake_policy_close(policy);
  return 0;
}
