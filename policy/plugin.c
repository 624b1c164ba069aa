#include "policy/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "policy/environment.h"
#include "policy/error.h"
#include "policy/vtable.h"

enum { MAX_PLUGINS = 64 };

const strake_host strake_plugin_host = {.size = sizeof(strake_host),
                                        .fail = strake_fail,
                                        .type_size = strake_type_size,
                                        .type_align = strake_type_align,
                                        .features = STRAKE_ALL_FEATURES};

/* A plugin may open another while it loads, on the thread that then holds this. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local size_t loading_depth;
static struct {
  const strake_plugin *entry;
  const strake_backend *backend;
} loaded[MAX_PLUGINS];
static size_t loaded_count;

static void *open_file(const char *path) {
  errno = 0;
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static strake_status open_path(const char *path, void **handle) {
  struct stat facts;
  /* The loader would wait for ever on a FIFO. */
  if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
    return STRAKE_UNAVAILABLE("plugin %s is not a regular file", path);
  *handle = open_file(path);
  if (!*handle && errno == ENOMEM) return STRAKE_OUT_OF_MEMORY();
  return *handle ? STRAKE_OK : STRAKE_UNAVAILABLE("plugin cannot be loaded: %s", dlerror());
}

static bool is_in_folder(const char *folder, size_t length, const char *file, char path[PATH_MAX]) {
  return length && length < PATH_MAX &&
         snprintf(path, PATH_MAX, "%.*s/%s", (int)length, folder, file) < PATH_MAX &&
         access(path, F_OK) == 0;
}

static bool is_in_named_folders(const char *file, char path[PATH_MAX]) {
  for (const char *rest = strake_environment("STRAKE_PLUGIN_PATH"); rest && *rest;) {
    const size_t length = strcspn(rest, ":");
    if (is_in_folder(rest, length, file, path)) return true;
    rest += length + (rest[length] == ':');
  }
  return false;
}

static bool is_beside(const char *neighbour, const char *file, char path[PATH_MAX]) {
  const char *slash = strrchr(neighbour, '/');
  return slash && is_in_folder(neighbour, (size_t)(slash - neighbour), file, path);
}

static bool is_beside_library(const char *file, char path[PATH_MAX]) {
  Dl_info facts;
#ifdef __GLIBC__
  struct link_map *object;
  if (!dladdr1(&strake_plugin_host, &facts, (void **)&object, RTLD_DL_LINKMAP)) return false;
  /* The name may be relative to an earlier working folder, but the origin never is. */
  char origin[PATH_MAX];
  if (*object->l_name == '/') return is_beside(object->l_name, file, path);
  if (*object->l_name)
    return dlinfo(object, RTLD_DI_ORIGIN, origin) == 0 &&
           is_in_folder(origin, strlen(origin), file, path);
#else
  Dl_info of_program;
  if (dladdr(&strake_plugin_host, &facts) && dladdr((void *)getauxval(AT_PHDR), &of_program) &&
      facts.dli_fbase != of_program.dli_fbase)
    return *facts.dli_fname == '/' && is_beside(facts.dli_fname, file, path);
#endif

  /* The static library is part of the program. A set-user-ID one can be linked into any folder. */
  char program[PATH_MAX] = "", in_lib[PATH_MAX];
  if (getauxval(AT_SECURE) || readlink("/proc/self/exe", program, sizeof program - 1) < 0)
    return false;
  snprintf(in_lib, sizeof in_lib, "../lib/%s", file);
  return is_beside(program, file, path) || is_beside(program, in_lib, path);
}

strake_status strake_plugin_open(const char *name, void **handle) {
  *handle = NULL;
  if (strchr(name, '/')) return open_path(name, handle);
  char file[NAME_MAX + 1], path[PATH_MAX];
  if ((size_t)snprintf(file, sizeof file, "libstrake_%s.so", name) >= sizeof file) return STRAKE_OK;
  if (is_in_named_folders(file, path) || is_beside_library(file, path))
    return open_path(path, handle);
  *handle = open_file(file);
  if (!*handle && errno == ENOMEM) return STRAKE_OUT_OF_MEMORY();
  if (!*handle) dlerror(); /* which the program might take for an error of its own */
  return STRAKE_OK;
}

static strake_status load_once(const char *name, const strake_plugin *entry,
                               const strake_backend **backend) {
  for (size_t i = 0; i < loaded_count; i++) {
    if (loaded[i].entry != entry) continue;
    *backend = loaded[i].backend;
    return STRAKE_OK;
  }
  STRAKE_TRY(entry->load(&strake_plugin_host, backend));
  if (!*backend) return STRAKE_UNAVAILABLE("plugin %s gave no backend", name);
  if (loaded_count == MAX_PLUGINS)
    return STRAKE_UNSUPPORTED("plugin %s is past the limit of %d", name, MAX_PLUGINS);
  loaded[loaded_count].entry = entry;
  loaded[loaded_count++].backend = *backend;
  return STRAKE_OK;
}

strake_status strake_plugin_load(const char *name, const strake_backend **backend) {
  *backend = NULL;
  void *handle;
  STRAKE_TRY(strake_plugin_open(name, &handle));
  if (!handle) return STRAKE_OK;
  const strake_plugin *entry = dlsym(handle, "strake_plugin_entry");
  if (!entry)
    return STRAKE_UNAVAILABLE("plugin %s is not for Strake: it has no strake_plugin_entry", name);
  if (entry->version != STRAKE_PLUGIN_VERSION)
    return STRAKE_UNAVAILABLE(
        "plugin %s has interface version %u, and this Strake has %d; rebuild it with this Strake",
        name, entry->version, STRAKE_PLUGIN_VERSION);
  if (!entry->load) return STRAKE_UNAVAILABLE("plugin %s has no load function", name);
  if (loading_depth++ == 0) pthread_mutex_lock(&lock);
  const strake_status status = load_once(name, entry, backend);
  if (--loading_depth == 0) pthread_mutex_unlock(&lock);
  return status;
}
