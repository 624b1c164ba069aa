/* What the tests over ranks share. Every rank holds the whole array, and passes its part. */
#ifndef STRAKE_TESTS_MPI_HARNESS_H
#define STRAKE_TESTS_MPI_HARNESS_H

#include <strake/mpi.h>

extern int rank, ranks;
extern char current_case[256]; /* printed if a check fails */

_Noreturn void fail_check(const char *file, int line, const char *condition);
#define CHECK(condition) ((condition) ? (void)0 : fail_check(__FILE__, __LINE__, #condition))
#define CHECK_OK(call) CHECK((call) == STRAKE_OK)

/* The same sequence on every rank. */
uint32_t next_random(void);

/* Of widely varying size, so that a sum in any other order has other bits. */
float random_float(void);

/* Cuts fall anywhere, on the last cut (an empty part), and on or just by an aligned position. */
void draw_part(size_t n, size_t *first, size_t *end);

/* The last error is that rank's, and starts with `cause`. */
void check_message(int culprit, const char *cause);

void start_mpi(void);

/* What Fortran knows the communicator by. */
int handle_of(MPI_Comm comm);

void test_bits(strake_policy *policy);
void test_errors(strake_policy *policy);
void test_launches(strake_policy *policy);
void test_sort(strake_policy *policy);
void test_sort_errors(strake_policy *policy);

#endif
