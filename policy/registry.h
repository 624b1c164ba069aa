/* The backends that a spec can name. */
#ifndef STRAKE_POLICY_REGISTRY_H
#define STRAKE_POLICY_REGISTRY_H

#include <strake/backend.h>

/* Those compiled into the library, ending with NULL. Defined in backend/builtin.c. */
extern const strake_backend *const strake_builtin_backends[];

/* Loads the files in $STRAKE_KERNELS. Defined in backend/jit/loaded_bundles.c. */
strake_status strake_load_named_bundles(void);

/* A built-in or registered backend, else a plugin's. UNAVAILABLE, listing the known names, if there
 * is none. */
strake_status strake_backend_find(const char *name, const strake_backend **backend);

/* The built-in backends, then the registered ones, then NULL. */
const strake_backend *strake_backend_at(size_t index);

#endif
