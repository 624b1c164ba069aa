#include "backend/host/workspace.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/jit/disk_cache.h"
#include "policy/environment.h"
#include "policy/error.h"

const char *strake_workspace_path(const strake_workspace *space, const char *name,
                                  char path[PATH_MAX]) {
  snprintf(path, PATH_MAX, "%s/%.*s", space->folder, STRAKE_FILE_NAME_ROOM - 1, name);
  return path;
}

strake_status strake_workspace_failure(const strake_workspace *space, const char *action) {
  if (errno == ENOMEM) return STRAKE_OUT_OF_MEMORY();
  return STRAKE_UNAVAILABLE("cannot %s in %.1000s: %s; set TMPDIR to a writable folder", action,
                            space->folder, strerror(errno));
}

static void remove_folder(const char *folder) {
  DIR *listing = opendir(folder);
  for (const struct dirent *file; listing && (file = readdir(listing));)
    unlinkat(dirfd(listing), file->d_name, 0);
  if (listing) closedir(listing);
  rmdir(folder);
}

static strake_status work_under(const char *parent, strake_workspace_task *task, void *context) {
  strake_workspace space;
  errno = ENAMETOOLONG;
  if ((size_t)snprintf(space.folder, sizeof space.folder, "%s/strake-XXXXXX", parent) >=
          sizeof space.folder ||
      !mkdtemp(space.folder))
    return strake_workspace_failure(&space, "work");
  const strake_status status = task(&space, context);
  remove_folder(space.folder);
  return status;
}

strake_status strake_in_workspace(strake_workspace_task *task, void *context) {
  const char *temporary = strake_environment("TMPDIR");
  const strake_status status = work_under(temporary ? temporary : "/tmp", task, context);
  char cache[PATH_MAX];
  if (status != STRAKE_ERROR_UNAVAILABLE || !strake_cache_folder(cache) || access(cache, W_OK) != 0)
    return status;
  return work_under(cache, task, context);
}
