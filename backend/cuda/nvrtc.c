#include "backend/cuda/nvrtc.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc_table.h"
#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/error.h"

enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13, MAX_ARCHITECTURES = 128 };

strake_nvrtc_table strake_nvrtc;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char load_failure[512];

static void *open_library(const char *path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL); }

static void *find_release(int major) {
  const char *const folders[][2] = {{"", ""},
                                    {strake_environment("CUDA_HOME"), "/lib64/"},
                                    {strake_environment("CUDA_PATH"), "/lib64/"},
                                    {STRAKE_TOOLKIT_LIBRARIES, "/"},
                                    {"/usr/local/cuda", "/lib64/"}};
  void *library = NULL;
  for (size_t i = 0; i < STRAKE_COUNT_OF(folders) && !library; i++) {
    if (!folders[i][0]) continue;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%slibnvrtc.so.%d", folders[i][0], folders[i][1], major);
    library = open_library(path);
  }
  return library;
}

/* NVRTC asks for this by its bare name, which fails if its folder is not on the loader's path. */
static void open_builtins(int major, int minor) {
  const char *slash = strrchr(strake_nvrtc.path, '/');
  char path[PATH_MAX + 64];
  snprintf(path, sizeof path, "%.*slibnvrtc-builtins.so.%d.%d",
           slash ? (int)(slash + 1 - strake_nvrtc.path) : 0, strake_nvrtc.path, major, minor);
  open_library(path);
}

static strake_status open_nvrtc(void) {
  const int newest = strake_driver.version ? strake_driver.version / 1000 : NEWEST_MAJOR;
  const char *named = strake_environment("STRAKE_NVRTC");
  void *library = named ? open_library(named) : NULL;
  if (named && !library) return STRAKE_UNAVAILABLE("cuda: no NVRTC at STRAKE_NVRTC: %s", dlerror());
  for (int major = newest; major >= OLDEST_MAJOR && !library; major--)
    library = find_release(major);
  if (!library)
    return STRAKE_UNAVAILABLE(
        "cuda: NVRTC was not found; install libnvrtc.so.%d from the CUDA Toolkit, or set "
        "STRAKE_NVRTC to its path",
        newest);

  strake_nvrtc_table *table = &strake_nvrtc;
  const char *missing = NULL;
  STRAKE_NVRTC_FUNCTIONS(STRAKE_RESOLVE_FUNCTION)
  if (missing)
    return STRAKE_UNAVAILABLE("cuda: this NVRTC has no %s; install CUDA 12 or later", missing);
  int major = 0, minor = 0;
  table->nvrtcVersion(&major, &minor);
  if (major < OLDEST_MAJOR || (strake_driver.version && major > newest))
    return STRAKE_UNAVAILABLE("cuda: NVRTC %d.%d does not suit the driver; install NVRTC %d", major,
                              minor, newest);
  table->version = (uint32_t)(100 * major + minor);
  Dl_info facts;
  if (dladdr((void *)table->nvrtcVersion, &facts))
    snprintf(table->path, sizeof table->path, "%s", facts.dli_fname);
  open_builtins(major, minor);
  return STRAKE_OK;
}

static void load_once(void) {
  if (open_nvrtc() != STRAKE_OK)
    snprintf(load_failure, sizeof load_failure, "%s", strake_last_error());
}

strake_status strake_nvrtc_load(void) {
  pthread_once(&once, load_once);
  return *load_failure ? STRAKE_UNAVAILABLE("%s", load_failure) : STRAKE_OK;
}

uint32_t strake_nvrtc_version(void) { return strake_nvrtc.version; }

strake_status strake_nvrtc_target(uint32_t sm, uint32_t *target) {
  int count = 0, known[MAX_ARCHITECTURES] = {0};
  strake_nvrtc.nvrtcGetNumSupportedArchs(&count);
  if (count <= MAX_ARCHITECTURES) strake_nvrtc.nvrtcGetSupportedArchs(known);
  uint32_t nearest = 0;
  for (size_t i = 0; i < MAX_ARCHITECTURES; i++)
    if ((uint32_t)known[i] <= sm && (uint32_t)known[i] > nearest) nearest = (uint32_t)known[i];

  /* Machine code runs only within its generation, and a driver cannot read PTX newer than it. */
  const bool needs_ptx = nearest / 10 != sm / 10;
  const uint32_t driver =
      (uint32_t)(strake_driver.version / 1000 * 100 + strake_driver.version % 1000 / 10);
  if (!nearest || (needs_ptx && driver && driver < strake_nvrtc.version))
    return STRAKE_UNAVAILABLE("cuda: NVRTC %u.%u cannot compile for sm_%u; install one that can",
                              strake_nvrtc.version / 100, strake_nvrtc.version % 100, sm);
  *target = nearest + (needs_ptx ? STRAKE_TARGET_PTX : 0);
  return STRAKE_OK;
}
