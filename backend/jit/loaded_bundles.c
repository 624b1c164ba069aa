#include "backend/jit/loaded_bundles.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "backend/jit/bundle.h"
#include "policy/environment.h"
#include "policy/error.h"
#include "policy/registry.h"

typedef struct node {
  const struct node *next;
  size_t count; /* this one, and those that follow it */
  strake_bundle *bundle;
} node;

static const node *_Atomic newest;

/* A bundle that is linked in is loaded where nobody can be told of a failure. */
static struct {
  atomic_int state;
  char cause[256];
} first_refusal;
enum { NONE, WRITING, WRITTEN };

static strake_status note_refusal(strake_status status) {
  int expected = NONE;
  if (atomic_compare_exchange_strong(&first_refusal.state, &expected, WRITING)) {
    snprintf(first_refusal.cause, sizeof first_refusal.cause, "%s", strake_last_error());
    atomic_store(&first_refusal.state, WRITTEN);
  }
  return status;
}

static bool is_loaded(const strake_bundle *bundle) {
  const node *each = atomic_load(&newest);
  while (each && memcmp(each->bundle, bundle, sizeof *bundle) != 0) each = each->next;
  return each != NULL;
}

strake_status strake_kernels_load(const void *data, size_t size) {
  if (!data) return STRAKE_INVALID("bundle is NULL");
  strake_bundle *bundle;
  const strake_status status = strake_bundle_read(data, size, &bundle);
  if (status != STRAKE_OK) return note_refusal(status);
  const bool is_new = !is_loaded(bundle);
  node *added = is_new ? malloc(sizeof *added) : NULL;
  if (!added) {
    free(bundle);
    return is_new ? STRAKE_OUT_OF_MEMORY() : STRAKE_OK;
  }
  *added = (node){atomic_load(&newest), 0, bundle};
  do added->count = added->next ? added->next->count + 1 : 1;
  while (!atomic_compare_exchange_weak(&newest, &added->next, added));
  return STRAKE_OK;
}

static strake_status load_file(const char *path) {
  strake_blob contents;
  if (!strake_read_file(path, STRAKE_MAX_BUNDLE_BYTES, &contents)) {
    if (errno == EFBIG)
      return STRAKE_INVALID("it is past the limit of %d bytes", STRAKE_MAX_BUNDLE_BYTES);
    return errno == ENOMEM ? STRAKE_OUT_OF_MEMORY() : STRAKE_INVALID("%s", strerror(errno));
  }
  const strake_status status = strake_kernels_load(contents.data, contents.size);
  free(contents.data);
  return status;
}

strake_status strake_load_named_bundles(void) {
  static _Atomic uint64_t loaded_names;
  const char *names = strake_environment("STRAKE_KERNELS");
  const uint64_t hash = names ? strake_hash(1, names, strlen(names)) : 0;
  if (!names || hash == atomic_load(&loaded_names)) return STRAKE_OK;
  for (const char *at = names + strspn(names, ":"); *at; at += strspn(at, ":")) {
    char path[PATH_MAX + 1]; /* one that is cut is too long to open */
    snprintf(path, sizeof path, "%.*s", (int)strcspn(at, ":"), at);
    const strake_status status = load_file(path);
    if (status != STRAKE_OK)
      return STRAKE_FAIL(status, "STRAKE_KERNELS: %.1000s: %s", path, strake_last_error());
    at += strcspn(at, ":");
  }
  atomic_store(&loaded_names, hash);
  return STRAKE_OK;
}

size_t strake_loaded_bundles(void) {
  const node *first = atomic_load(&newest);
  return first ? first->count : 0;
}

strake_status strake_find_in_bundles(strake_blob key, strake_blob *contents) {
  const strake_digest digest = strake_entry_digest(key);
  for (const node *each = atomic_load(&newest); each; each = each->next) {
    const char *found = strake_bundle_find(each->bundle, digest, &contents->size);
    if (!found) continue;
    contents->data = calloc(contents->size + 1, 1);
    if (!contents->data) return STRAKE_OUT_OF_MEMORY();
    memcpy(contents->data, found, contents->size);
    return STRAKE_OK;
  }
  return STRAKE_ERROR_UNAVAILABLE;
}

void strake_describe_bundles(char *text, size_t size) {
  const node *each = atomic_load(&newest);
  size_t used = (size_t)snprintf(text, size, each ? "bundles are loaded" : "no bundle is loaded");
  for (const char *joint = " for "; each && used < size; each = each->next, joint = " and for ")
    used += (size_t)snprintf(text + used, size - used, "%s%s", joint, each->bundle->targets);
  if (atomic_load(&first_refusal.state) == WRITTEN && used < size)
    snprintf(text + used, size - used, "; one was refused (%s)", first_refusal.cause);
}
