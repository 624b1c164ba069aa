#include "policy/registry.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "policy/error.h"
#include "policy/tokens.h"

enum { MAX_REGISTERED = 64 };

static const strake_backend *_Atomic registered[MAX_REGISTERED];

/* The built-in backends, then the registered ones, then NULL. */
static const strake_backend *backend_at(size_t index) {
  for (const strake_backend *const *builtin = strake_builtin_backends; *builtin; builtin++)
    if (index-- == 0) return *builtin;
  return index < MAX_REGISTERED ? atomic_load(&registered[index]) : NULL;
}

static const strake_backend *backend_named(const char *name) {
  size_t index = 0;
  while (backend_at(index) && strcmp(backend_at(index)->name, name) != 0) index++;
  return backend_at(index);
}

strake_status strake_backend_find(const char *name, const strake_backend **backend) {
  *backend = backend_named(name);
  if (*backend) return STRAKE_OK;
  char known[1024] = "auto";
  for (size_t index = 0; backend_at(index); index++) {
    const size_t used = strlen(known);
    snprintf(known + used, sizeof known - used, ", %s", backend_at(index)->name);
  }
  return STRAKE_UNAVAILABLE("spec: unknown policy \"%.80s\"; the known ones are %s", name, known);
}

strake_status strake_backend_register(const strake_backend *backend) {
  if (!backend) return STRAKE_INVALID("backend is NULL");
  if (!STRAKE_HAS_SLOT(backend, close) || !backend->open)
    return STRAKE_INVALID("backend: size, name, open and close must be set");
  STRAKE_TRY(strake_check_identifier("backend name", backend->name));
  const strake_backend *holder = backend_named(backend->name);
  if (!holder && strcmp(backend->name, "auto") != 0) {
    for (size_t slot = 0; !holder; slot++) {
      if (slot == MAX_REGISTERED)
        return STRAKE_UNSUPPORTED("backend: past the limit of %d backends", MAX_REGISTERED);
      if (atomic_compare_exchange_strong(&registered[slot], &holder, backend)) return STRAKE_OK;
      if (strcmp(holder->name, backend->name) != 0) holder = NULL;
    }
  }
  if (holder == backend) return STRAKE_OK;
  return STRAKE_INVALID("backend: the name \"%s\" is taken", backend->name);
}
