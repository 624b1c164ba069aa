/* A whole plugin, with host memory and a fill. "tiny:wrong" fills wrongly, and the macros make the
 * plugins that must be refused. */
#include <stdlib.h>
#include <strake/backend.h>
#include <string.h>

#ifndef NAME
#define NAME "tiny"
#endif
#ifndef VERSION
#define VERSION STRAKE_PLUGIN_VERSION
#endif
#ifndef SIZE
#define SIZE sizeof(strake_backend)
#endif

typedef struct tiny_policy {
  strake_policy base;
  bool is_wrong;
} tiny_policy;

static const strake_host *host;
static const strake_backend vtable;

static strake_status tiny_open(const strake_option *options, size_t count, strake_policy **policy) {
  if (count && strcmp(options[0].value, "wrong") != 0)
    return host->fail(STRAKE_ERROR_INVALID, "spec: tiny has no option %s", options[0].value);
  tiny_policy *tiny = malloc(sizeof *tiny);
  if (!tiny) return host->fail(STRAKE_ERROR_MEMORY, "out of host memory");
  *tiny = (tiny_policy){{&vtable}, count > 0};
  *policy = &tiny->base;
  return STRAKE_OK;
}

static void tiny_close(strake_policy *policy) { free(policy); }

static strake_status tiny_alloc(strake_policy *policy, size_t bytes, void **memory) {
  (void)policy;
  *memory = aligned_alloc(256, (bytes + 255) / 256 * 256);
  return *memory ? STRAKE_OK : host->fail(STRAKE_ERROR_MEMORY, "bytes: no room for %zu", bytes);
}

static strake_status tiny_free(strake_policy *policy, void *memory) {
  (void)policy;
  free(memory);
  return STRAKE_OK;
}

static strake_status tiny_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  (void)policy;
  memcpy(to, from, bytes);
  return STRAKE_OK;
}

static void fill_runs(const strake_fill_job *job, char *first, size_t rank) {
  if (rank == 0) {
    for (size_t done = 0; done < job->run_bytes; done += job->pattern_size)
      memcpy(first + done, job->pattern, job->pattern_size);
    return;
  }
  for (size_t i = 0; i < job->extents[rank - 1]; i++)
    fill_runs(job, first + i * job->strides[rank - 1], rank - 1);
}

static strake_status tiny_fill(strake_policy *policy, const strake_fill_job *job) {
  fill_runs(job, job->first, job->rank);
  if (((tiny_policy *)policy)->is_wrong) ++*(char *)job->first;
  return STRAKE_OK;
}

static const strake_backend vtable = {.size = SIZE,
                                      .name = NAME,
                                      .open = tiny_open,
                                      .close = tiny_close,
                                      .alloc = tiny_alloc,
                                      .free = tiny_free,
                                      .copy = tiny_copy,
                                      .fill = tiny_fill};

static strake_status load(const strake_host *given, const strake_backend **backend) {
  if (host) return given->fail(STRAKE_ERROR_INVALID, "tiny was loaded twice");
#ifdef REFUSAL
  return given->fail(STRAKE_ERROR_UNAVAILABLE, REFUSAL);
#endif
  host = given;
  *backend = &vtable;
  return STRAKE_OK;
}

const strake_plugin strake_plugin_entry = {VERSION, load};
