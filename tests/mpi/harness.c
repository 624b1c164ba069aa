#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int rank, ranks;
char current_case[256];

void fail_check(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: rank %d of %d, in %s: not true: %s\nLast error: %s\n", file, line, rank,
          ranks, current_case, condition, strake_last_error());
  exit(EXIT_FAILURE);
}

uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(state >> 33);
}

float random_float(void) {
  const float mantissa = (float)next_random() / 0x1p30f - 1;
  return mantissa / (float)(1 << next_random() % 8);
}

void draw_part(size_t n, size_t *first, size_t *end) {
  size_t from = 0;
  for (int owner = 0; owner < ranks; owner++) {
    size_t to = from + next_random() % (n - from + 1);
    const uint32_t style = next_random() % 6, shift = next_random() % 12;
    if (style == 0) to = from;
    if (style == 1 || style == 2) to = (to >> shift << shift) + (style == 2);
    to = owner == ranks - 1 || to > n ? n : to < from ? from : to;
    if (owner == rank) {
      *first = from;
      *end = to;
    }
    from = to;
  }
}

void check_message(int culprit, const char *cause) {
  char expected[128];
  snprintf(expected, sizeof expected, "rank %d: %s", culprit, cause);
  CHECK(strncmp(strake_last_error(), expected, strlen(expected)) == 0);
}

void start_mpi(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

int handle_of(MPI_Comm comm) {
#ifdef MPI_ABI_VERSION
  return MPI_Comm_toint(comm);
#else
  return MPI_Comm_c2f(comm);
#endif
}
