/* Shared objects that extend the library. None is ever unloaded. */
#ifndef STRAKE_POLICY_PLUGIN_H
#define STRAKE_POLICY_PLUGIN_H

#include <strake/backend.h>

/* What a plugin is given to call. */
extern const strake_host strake_plugin_host;

/* Opens `name` if it has a slash. Otherwise opens libstrake_NAME.so from $STRAKE_PLUGIN_PATH, from
 * beside the library, or from the loader's path, and if there is none succeeds with a NULL handle.
 */
strake_status strake_plugin_open(const char *name, void **handle);

/* The backend of that plugin, which has yet to be checked, or likewise NULL. */
strake_status strake_plugin_load(const char *name, const strake_backend **backend);

#endif
