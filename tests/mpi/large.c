/* Two ranks swap more than 2^31 bytes in one piece: first as wide items, and then as more items
 * than an int can count. It takes up to 18 GiB. */
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

typedef struct page {
  uint64_t words[128];
} page;

static void swap_pages(strake_policy *policy) {
  snprintf(current_case, sizeof current_case, "more than 2^31 bytes");
  const size_t n = ((size_t)1 << 31) / sizeof(page) + 3;
  page *pages = malloc(n * sizeof *pages);
  CHECK(pages);
  for (size_t i = 0; i < n; i++)
    for (size_t k = 0; k < 128; k++) pages[i].words[k] = (2 * n - 1 - (rank * n + i)) * 128 + k;
  CHECK_OK(strake_mpi_sort(
      policy, MPI_COMM_WORLD,
      &(strake_sort_args){
          .n = n, .keys = STRAKE_FIELD(pages, words[0]), .values = STRAKE_ARRAY(pages)}));
  for (size_t i = 0; i < n; i++)
    for (size_t k = 0; k < 128; k++) CHECK(pages[i].words[k] == (rank * n + i) * 128 + k);
  free(pages);
}

static uint8_t key_at(uint64_t place) { return (uint8_t)(place >> 25); }

static void swap_bytes(strake_policy *policy) {
  snprintf(current_case, sizeof current_case, "more than 2^31 items");
  const size_t n = ((size_t)1 << 31) + 12345;
  uint8_t *keys = malloc(n);
  CHECK(keys);
  for (size_t i = 0; i < n; i++) keys[i] = key_at(2 * n - 1 - (rank * n + i));
  CHECK_OK(strake_mpi_sort(policy, MPI_COMM_WORLD,
                           &(strake_sort_args){.n = n, .keys = STRAKE_ARRAY(keys)}));
  for (size_t i = 0; i < n; i++) CHECK(keys[i] == key_at(rank * n + i));
  free(keys);
}

int main(void) {
  start_mpi();
  CHECK(ranks == 2);
  strake_policy *policy;
  CHECK_OK(strake_mpi_policy_open("cpu", MPI_COMM_WORLD, &policy));
  swap_pages(policy);
  CHECK_OK(strake_policy_trim(policy));
  swap_bytes(policy);
  strake_policy_close(policy);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
