#include "proxy.h"

#include <string.h>

#include "harness.h"

#define MAY_FAIL()               \
  proxy *self = (proxy *)policy; \
  if (self->calls_to_fault-- == 0) return strake_fail(STRAKE_ERROR_DEVICE, "injected")

static strake_status pass_sync(strake_policy *policy) {
  MAY_FAIL();
  if (self->is_captured) return strake_fail(STRAKE_ERROR_INVALID, "captured");
  self->waits++;
  return strake_sync(self->real);
}

static strake_status check_host(strake_policy *policy, const char *name, strake_view view) {
  const bool refuses = ((proxy *)policy)->is_captured && view.kind == STRAKE_VIEW_RESULT;
  return refuses ? strake_fail(STRAKE_ERROR_INVALID, "%s: no results", name) : STRAKE_OK;
}

static strake_status pass_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  MAY_FAIL();
  self->waits++;
  return strake_copy(self->real, to, from, bytes);
}

static strake_status pass_alloc(strake_policy *policy, size_t bytes, void **memory) {
  MAY_FAIL();
  if (bytes > self->largest_allocation) return strake_fail(STRAKE_ERROR_MEMORY, "too large");
  const strake_status status = strake_alloc(self->real, bytes, memory);
  self->allocations += status == STRAKE_OK;
  self->allocated_bytes += bytes;
  return status;
}

static strake_status pass_free(strake_policy *policy, void *memory) {
  proxy *self = (proxy *)policy;
  self->allocations--;
  return strake_free(self->real, memory);
}

static strake_status pass_warm_up(strake_policy *policy, strake_policy **warm_up) {
  MAY_FAIL();
  return strake_policy_warm_up(self->real, warm_up);
}

#define PASS(slot)                                                                          \
  static strake_status pass_##slot(strake_policy *policy, const strake_##slot##_job *job) { \
    MAY_FAIL();                                                                             \
    self->launches++;                                                                       \
    return self->real->backend->slot(self->real, job);                                      \
  }

typedef strake_segmented_job strake_segmented_scan_job;
PASS(segmented_scan)
PASS(transform)
PASS(sort)
PASS(segmented_sort)
PASS(gather)
PASS(search)

static strake_status pass_scan(strake_policy *policy, const strake_scan_job *job) {
  MAY_FAIL();
  if (self->refuses_macros && job->source && strstr(job->source, "#define"))
    return strake_fail(STRAKE_ERROR_COMPILE, "no macros");
  self->launches++;
  self->waits += job->total.kind == STRAKE_VIEW_RESULT;
  return self->real->backend->scan(self->real, job);
}

#define FIRST_SLOTS                                                                              \
  .name = "proxy", .sync = pass_sync, .alloc = pass_alloc, .free = pass_free, .copy = pass_copy, \
  .scan = pass_scan

static const strake_backend backends[] = {
    [WHOLE_PROXY] = {.size = sizeof(strake_backend),
                     FIRST_SLOTS,
                     .features = STRAKE_FEATURE_OFFSET_RANGE | STRAKE_FEATURE_SORT_FORMS,
                     .warm_up = pass_warm_up,
                     .check_host = check_host,
                     .segmented_scan = pass_segmented_scan,
                     .transform = pass_transform,
                     .sort = pass_sort,
                     .segmented_sort = pass_segmented_sort,
                     .gather = pass_gather,
                     .search = pass_search},
    [FIRST_RELEASE_PROXY] = {.size = offsetof(strake_backend, features), FIRST_SLOTS}};

proxy proxy_of(strake_policy *real, proxy_kind kind) {
  return (proxy){.base = {&backends[kind]},
                 .real = real,
                 .calls_to_fault = -1,
                 .largest_allocation = SIZE_MAX};
}

bool check_fault(const proxy *self, int culprit, strake_status status) {
  CHECK(self->allocations == 0);
  int has_faulted = self->calls_to_fault < 0;
  MPI_Bcast(&has_faulted, 1, MPI_INT, culprit, MPI_COMM_WORLD);
  CHECK(status == (has_faulted ? STRAKE_ERROR_DEVICE : STRAKE_OK));
  if (has_faulted) check_message(culprit, "injected");
  return has_faulted;
}
