/* The backends that a spec can name. */
#ifndef STRAKE_POLICY_REGISTRY_H
#define STRAKE_POLICY_REGISTRY_H

#include <strake/backend.h>

/* Those compiled into the library, ending with NULL. Defined in backend/builtin.c. */
extern const strake_backend *const strake_builtin_backends[];

/* A built-in or registered backend, else a plugin's. UNAVAILABLE, listing the known names, if there
 * is none. */
strake_status strake_backend_find(const char *name, const strake_backend **backend);

/* The built-in backends, then the registered ones, then NULL. */
const strake_backend *strake_backend_at(size_t index);

/* Whether the backend's vtable is long enough for `slot`, and fills it. */
#define STRAKE_HAS_SLOT(backend, slot) \
  ((backend)->size >= offsetof(strake_backend, slot) + sizeof((backend)->slot) && (backend)->slot)

/* Returns from the calling function unless `policy` is one whose backend fills `slot`. */
#define STRAKE_REQUIRE_SLOT(policy, slot)                                                         \
  do {                                                                                            \
    if (!(policy)) return STRAKE_INVALID("policy is NULL");                                       \
    if (!STRAKE_HAS_SLOT((policy)->backend, slot))                                                \
      return STRAKE_UNSUPPORTED("policy: the %s backend has no " #slot, (policy)->backend->name); \
  } while (0)

#endif
