#include "backend/host/bins.h"

#include <string.h>

#include "backend/host/kernel.h"
#include "backend/host/scalar.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

static const char *const files[] = {strake_text_host_items, strake_text_host_bins, NULL};
static const strake_kernel_text text = {.name = "host histogram", .files = files};

strake_status strake_bin_function_of(const strake_policy *policy, const strake_histogram_job *job,
                                     strake_bin_function **function) {
  *function = NULL;
  if (!job->bin) return STRAKE_OK;
  /* So that one kernel serves the job with any weights. */
  strake_histogram_job inputs = *job;
  inputs.weights = inputs.item_bins = (strake_view){0};
  strake_kernel_request request = {.key = {.text = &text}};
  strake_bind_histogram(&inputs, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  *function = *(strake_bin_function *const *)kernel;
  return STRAKE_OK;
}

static uint64_t integer_at(strake_view view, size_t i) {
  uint64_t integer;
  strake_scalar_read(STRAKE_U64, &integer, view, i);
  return integer;
}

static double real_at(strake_view view, size_t i) {
  double real;
  strake_scalar_read(STRAKE_F64, &real, view, i);
  return real;
}

/* Whether edge b is above item i, or with `is_above` false, at or below it. A NaN is neither. */
static bool edge_is(bool is_above, const strake_histogram_job *job, size_t b, size_t i) {
  if (!strake_type_is_integer(job->edges.type)) {
    const double edge = real_at(job->edges, b), item = real_at(job->in[0], i);
    return is_above ? edge > item : edge <= item;
  }
  const uint64_t sign = (uint64_t)strake_type_is_signed(job->edges.type) << 63;
  return is_above == ((integer_at(job->edges, b) ^ sign) > (integer_at(job->in[0], i) ^ sign));
}

static size_t bin_by_edges(const strake_histogram_job *job, size_t i) {
  size_t bin = 0;
  for (size_t left = job->bins; left > 1; left -= left / 2)
    if (edge_is(false, job, bin + left / 2, i)) bin += left / 2;
  return edge_is(false, job, bin, i) && edge_is(true, job, bin + 1, i) ? bin : job->bins;
}

static size_t bin_by_range(const strake_histogram_job *job, double x) {
  if (!(job->low <= x && x < job->high)) return job->bins;
  const double bins = (double)job->bins, place = (x - job->low) * bins / (job->high - job->low);
  return place < bins ? strake_min((size_t)place, job->bins - 1) : job->bins - 1;
}

/* `bins` for an item in none. */
static size_t bin_of(const strake_histogram_job *job, strake_bin_function *function, size_t i) {
  if (job->edges.kind) return bin_by_edges(job, i);
  if (job->low < job->high) return bin_by_range(job, real_at(job->in[0], i));
  uint64_t bin;
  if (function)
    function(job->in, i, 1, &bin);
  else
    bin = integer_at(job->in[0], i);
  return strake_min(bin, job->bins);
}

static void store(strake_view view, size_t i, uint64_t integer) {
  strake_scalar_convert(view.type, strake_view_item(view, i), STRAKE_U64, &integer);
}

void strake_histogram_serially(const strake_histogram_job *job, strake_bin_function *function,
                               size_t n) {
  if (job->item_bins.kind) {
    for (size_t i = 0; i < n; i++) store(job->item_bins, i, bin_of(job, function, i));
    return;
  }
  if (job->out.kind == STRAKE_VIEW_ARRAY)
    memset(job->out.data, 0, job->bins * (size_t)job->out.stride);
  else
    for (size_t bin = 0; bin < job->bins; bin++) store(job->out, bin, 0);
  for (size_t i = 0; i < n; i++) {
    const size_t bin = bin_of(job, function, i);
    if (bin == job->bins) continue;
    const uint64_t weight = job->weights.kind ? integer_at(job->weights, i) : 1;
    store(job->out, bin, integer_at(job->out, bin) + weight);
  }
}
