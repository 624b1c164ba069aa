/* A private folder, and the files that a compile or a load puts in it. */
#ifndef STRAKE_HOST_WORKSPACE_H
#define STRAKE_HOST_WORKSPACE_H

#include <limits.h>
#include <stdbool.h>
#include <strake/status.h>

enum { STRAKE_FILE_NAME_ROOM = 48 };

typedef struct strake_workspace {
  char folder[PATH_MAX - STRAKE_FILE_NAME_ROOM];
} strake_workspace;

typedef strake_status strake_workspace_task(const strake_workspace *space, void *context);

/* Does the task under $TMPDIR, and if that is UNAVAILABLE, in the cache folder: many sites have a
 * /tmp that is full, or that forbids execution. Removes the folder and its files. */
strake_status strake_in_workspace(strake_workspace_task *task, void *context);

/* Returns `path`. */
const char *strake_workspace_path(const strake_workspace *space, const char *name,
                                  char path[PATH_MAX]);

/* The error for errno. */
strake_status strake_workspace_failure(const strake_workspace *space, const char *action);

#endif
