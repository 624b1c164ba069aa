#include "backend/cuda/nvrtc.h"

#include <stdio.h>
#include <string.h>

#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc_table.h"
#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/error.h"

enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13, MAX_ARCHITECTURES = 128 };

strake_nvrtc_table strake_nvrtc;

static strake_status find_release(int major, void **library) {
  const char *const folders[][2] = {{"", ""},
                                    {strake_environment("CUDA_HOME"), "/lib64/"},
                                    {strake_environment("CUDA_PATH"), "/lib64/"},
                                    {STRAKE_TOOLKIT_LIBRARIES, "/"},
                                    {"/usr/local/cuda", "/lib64/"}};
  strake_status status = STRAKE_ERROR_UNAVAILABLE;
  for (size_t i = 0; i < STRAKE_COUNT_OF(folders) && status == STRAKE_ERROR_UNAVAILABLE; i++) {
    if (!folders[i][0]) continue;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%slibnvrtc.so.%d", folders[i][0], folders[i][1], major);
    status = strake_open_library(path, library);
  }
  return status;
}

static strake_status find_library(int newest, void **library) {
  const char *named = strake_environment("STRAKE_NVRTC");
  strake_status status = named ? strake_open_library(named, library) : STRAKE_ERROR_UNAVAILABLE;
  if (named && status == STRAKE_ERROR_UNAVAILABLE)
    return STRAKE_UNAVAILABLE("cuda: no NVRTC at STRAKE_NVRTC: %s", strake_last_error());
  for (int major = newest; major >= OLDEST_MAJOR && status == STRAKE_ERROR_UNAVAILABLE; major--)
    status = find_release(major, library);
  if (status == STRAKE_ERROR_UNAVAILABLE)
    return STRAKE_UNAVAILABLE(
        "cuda: NVRTC was not found; install libnvrtc.so.%d from the CUDA Toolkit, or set "
        "STRAKE_NVRTC to its path. With a bundle, compile=never needs none",
        newest);
  return status == STRAKE_OK ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}

/* NVRTC asks for this by its bare name, which fails if its folder is not on the loader's path. */
static strake_status open_builtins(int major, int minor) {
  const char *slash = strrchr(strake_nvrtc.path, '/');
  char path[PATH_MAX + 64];
  snprintf(path, sizeof path, "%.*slibnvrtc-builtins.so.%d.%d",
           slash ? (int)(slash + 1 - strake_nvrtc.path) : 0, strake_nvrtc.path, major, minor);
  void *library;
  return strake_open_library(path, &library) == STRAKE_ERROR_MEMORY ? STRAKE_OUT_OF_MEMORY()
                                                                    : STRAKE_OK;
}

static strake_status open_nvrtc(void) {
  const int newest = strake_driver.version ? strake_driver.version / 1000 : NEWEST_MAJOR;
  void *library;
  STRAKE_TRY(find_library(newest, &library));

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
  return open_builtins(major, minor);
}

strake_status strake_nvrtc_load(void) {
  static strake_loader loader;
  return strake_load_once(&loader, open_nvrtc);
}

uint32_t strake_nvrtc_version(void) { return strake_nvrtc.version; }

/* Their machine code runs nowhere else. */
static bool is_tegra(uint32_t sm) {
  return sm == 72 || sm == 87 || sm == 88 || sm == 101 || sm == 110;
}

uint32_t strake_nearest_sm(uint32_t sm, const int *known, size_t count) {
  uint32_t nearest = 0;
  for (size_t i = 0; i < count; i++) {
    const uint32_t each = (uint32_t)known[i];
    if (each == sm || (each < sm && each > nearest && !is_tegra(each))) nearest = each;
  }
  return nearest;
}

strake_status strake_nvrtc_target(uint32_t sm, uint32_t *target) {
  int count = 0, known[MAX_ARCHITECTURES] = {0};
  if (strake_nvrtc.nvrtcGetNumSupportedArchs(&count) == NVRTC_SUCCESS && count <= MAX_ARCHITECTURES)
    strake_nvrtc.nvrtcGetSupportedArchs(known);
  const uint32_t nearest = strake_nearest_sm(sm, known, MAX_ARCHITECTURES);

  /* Machine code runs only within its generation, and a driver cannot read PTX newer than it. CUDA
   * 12.0's machine code for sm_90 gives wrong scans, so it is trusted for no SM. Its PTX is right.
   */
  enum { BAD_ASSEMBLER = 1200 };
  const bool needs_ptx = nearest / 10 != sm / 10 || strake_nvrtc.version == BAD_ASSEMBLER;
  const uint32_t driver =
      (uint32_t)(strake_driver.version / 1000 * 100 + strake_driver.version % 1000 / 10);
  if (!nearest || (needs_ptx && driver && driver < strake_nvrtc.version))
    return STRAKE_UNAVAILABLE("cuda: NVRTC %u.%u cannot compile for sm_%u; install one that can",
                              strake_nvrtc.version / 100, strake_nvrtc.version % 100, sm);
  if (needs_ptx && driver == BAD_ASSEMBLER && sm >= 90)
    return STRAKE_UNAVAILABLE(
        "cuda: CUDA 12.0 makes wrong code for sm_%u; install a newer NVRTC and driver", sm);
  *target = nearest + (needs_ptx ? STRAKE_TARGET_PTX : 0);
  return STRAKE_OK;
}
