#include "policy/registry.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "policy/error.h"
#include "policy/plugin.h"
#include "policy/tokens.h"
#include "policy/vtable.h"

enum { MAX_REGISTERED = 64 };

static const strake_backend *_Atomic registered[MAX_REGISTERED];

const strake_backend *strake_backend_at(size_t index) {
  for (const strake_backend *const *builtin = strake_builtin_backends; *builtin; builtin++)
    if (index-- == 0) return *builtin;
  return index < MAX_REGISTERED ? atomic_load(&registered[index]) : NULL;
}

static const strake_backend *backend_named(const char *name) {
  size_t index = 0;
  while (strake_backend_at(index) && strcmp(strake_backend_at(index)->name, name) != 0) index++;
  return strake_backend_at(index);
}

static strake_status check_backend(const strake_backend *backend) {
  if (!STRAKE_HAS_SLOT(backend, close) || !backend->open)
    return STRAKE_INVALID("backend: size, name, open and close must be set");
  return strake_check_identifier("backend name", backend->name);
}

/* A plugin is not registered, so that a spec means the same whatever was opened before. But a
 * program that asks for a policy's backend must be able to trust the built-in names. */
static strake_status check_plugin(const char *name, const strake_backend *backend) {
  if (check_backend(backend) != STRAKE_OK)
    return STRAKE_UNAVAILABLE("plugin %s is faulty: %s", name, strake_last_error());
  for (const strake_backend *const *builtin = strake_builtin_backends; *builtin; builtin++)
    if (strcmp((*builtin)->name, backend->name) == 0)
      return STRAKE_UNAVAILABLE("plugin %s takes the built-in name %s", name, backend->name);
  return STRAKE_OK;
}

strake_status strake_backend_find(const char *name, const strake_backend **backend) {
  *backend = backend_named(name);
  if (*backend) return STRAKE_OK;
  STRAKE_TRY(strake_plugin_load(name, backend));
  if (*backend) return check_plugin(name, *backend);
  char known[1024] = "auto";
  for (size_t index = 0; strake_backend_at(index); index++) {
    const size_t used = strlen(known);
    snprintf(known + used, sizeof known - used, ", %s", strake_backend_at(index)->name);
  }
  return STRAKE_UNAVAILABLE(
      "spec: unknown policy \"%.80s\"; the known ones are %s, and no plugin libstrake_%.80s.so "
      "loads "
      "from STRAKE_PLUGIN_PATH, the library's folder or the loader's path",
      name, known, name);
}

strake_status strake_backend_register(const strake_backend *backend) {
  if (!backend) return STRAKE_INVALID("backend is NULL");
  STRAKE_TRY(check_backend(backend));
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
