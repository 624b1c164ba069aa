#include "tuning/tuner/check.h"

#include <stdlib.h>
#include <string.h>

#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"
#include "tuning/algorithms.h"

enum { SERIAL_BYTES = 64 << 10 };

static strake_status run_over_poison(strake_policy *policy, const strake_workload *workload,
                                     const char *in, char *out) {
  const unsigned char poison = 0xA5;
  STRAKE_TRY(strake_fill_n(policy, out, workload->footprint, &poison, 1));
  return strake_workload_run(policy, workload, in, out);
}

/* Only a user's struct has bytes that may differ, and `columns` is then its size. */
static size_t columns(const strake_workload *workload) {
  return workload->type && !strake_type_is_builtin(workload->type) ? workload->item : 1;
}

/* `host` has room for the input, seq's output and the policy's. */
static strake_status compare_with_seq(strake_policy *policy, strake_policy *seq, char *host,
                                      strake_reference *reference) {
  const strake_arrays *arrays = reference->arrays;
  const strake_workload start = strake_workload_shrunk(*reference->workload, SERIAL_BYTES);
  char *serial = host + SERIAL_BYTES, *parallel = serial + SERIAL_BYTES;
  STRAKE_TRY(strake_copy(policy, host, arrays->in, start.footprint));
  STRAKE_TRY(run_over_poison(policy, &start, arrays->in, arrays->out));
  STRAKE_TRY(strake_copy(policy, parallel, arrays->out, start.footprint));
  const strake_status status = run_over_poison(seq, &start, host, serial);
  /* A machine with a GPU need not have a C compiler. */
  if (status != STRAKE_OK) return status == STRAKE_ERROR_UNAVAILABLE ? STRAKE_OK : status;

  bool agrees_somewhere = false;
  for (size_t i = 0; i < start.footprint; i++)
    reference->is_unspecified[i % columns(&start)] |= serial[i] != parallel[i];
  for (size_t i = 0; i < columns(&start); i++) agrees_somewhere |= !reference->is_unspecified[i];
  if (agrees_somewhere) return STRAKE_OK;
  /* Source may call a library function, which leaves only the row in force to compare with. */
  memset(reference->is_unspecified, 0, sizeof reference->is_unspecified);
  if (start.source) return STRAKE_OK;
  return STRAKE_FAIL(STRAKE_ERROR_DEVICE, "%s of %zu-byte items differs from the seq backend's",
                     strake_algorithms[start.algorithm].name, start.item);
}

strake_status strake_reference_make(strake_policy *policy, strake_reference *reference) {
  const strake_arrays *arrays = reference->arrays;
  memset(reference->is_unspecified, 0, sizeof reference->is_unspecified);
  STRAKE_TRY(run_over_poison(policy, reference->workload, arrays->in, arrays->expected));
  strake_policy *seq;
  STRAKE_TRY(strake_policy_open("seq", &seq));
  void *host;
  strake_status status = strake_alloc(seq, 3 * SERIAL_BYTES, &host);
  if (status == STRAKE_OK) status = compare_with_seq(policy, seq, host, reference);
  strake_free(seq, host);
  strake_policy_close(seq);
  return status;
}

static bool same_on_host(const strake_reference *reference) {
  const char *out = reference->arrays->out, *expected = reference->arrays->expected;
  const size_t bytes = reference->workload->footprint, size = columns(reference->workload);
  if (memcmp(out, expected, bytes) == 0) return true;
  for (size_t i = 0; i < bytes; i++)
    if (out[i] != expected[i] && !reference->is_unspecified[i % size]) return false;
  return true;
}

/* `notes` holds is_unspecified, and then a byte that any difference sets. */
static strake_status compare_on_device(strake_policy *policy, const strake_reference *reference,
                                       char *notes, bool *matches) {
  const uint64_t size = columns(reference->workload);
  char differs = 0;
  STRAKE_TRY(strake_copy(policy, notes, reference->is_unspecified, size));
  STRAKE_TRY(strake_copy(policy, notes + size, &differs, 1));
  STRAKE_TRY(strake_transform(
      policy,
      &(strake_transform_args){
          .n = reference->workload->footprint,
          .source =
              "void compare(uint8_t a, uint8_t b, uint64_t i, uint64_t size, uint8_t *notes) {"
              "  if (a != b && !notes[i % size]) notes[size] = 1;"
              "}",
          .fn = "compare",
          .in = {strake_array(STRAKE_U8, reference->arrays->out),
                 strake_array(STRAKE_U8, reference->arrays->expected), strake_index(),
                 strake_value(STRAKE_U64, &size), strake_pointer(STRAKE_U8, notes)}}));
  STRAKE_TRY(strake_copy(policy, &differs, notes + size, 1));
  *matches = !differs;
  return STRAKE_OK;
}

strake_status strake_reference_check(strake_policy *candidate, const strake_reference *reference,
                                     bool *matches) {
  const strake_arrays *arrays = reference->arrays;
  STRAKE_TRY(run_over_poison(candidate, reference->workload, arrays->in, arrays->out));
  if (!reference->is_on_host)
    return compare_on_device(candidate, reference, arrays->expected + arrays->bytes, matches);
  *matches = same_on_host(reference);
  return STRAKE_OK;
}
