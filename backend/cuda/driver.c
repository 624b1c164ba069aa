#include "backend/cuda/driver.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "policy/error.h"

enum { OLDEST_DRIVER = 12000 };

strake_driver_table strake_driver;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char load_failure[320];
static atomic_bool is_forked, is_exiting;

static void note_fork(void) { atomic_store(&is_forked, true); }
static void note_exit(void) { atomic_store(&is_exiting, true); }

static strake_status open_driver(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) return STRAKE_UNAVAILABLE("cuda: no NVIDIA driver is installed (%s)", dlerror());
  strake_driver_table *table = &strake_driver;
  const char *missing = NULL;
  STRAKE_DRIVER_FUNCTIONS(STRAKE_RESOLVE_FUNCTION)
  if (table->cuDriverGetVersion) table->cuDriverGetVersion(&table->version);
  if (table->version < OLDEST_DRIVER)
    return STRAKE_UNAVAILABLE(
        "cuda: the NVIDIA driver is too old, for CUDA %d.%d; install release 525 or later",
        table->version / 1000, table->version % 1000 / 10);
  if (missing) return STRAKE_UNAVAILABLE("cuda: the NVIDIA driver has no %s; update it", missing);
  STRAKE_TRY(STRAKE_CU(cuInit, 0));
  /* Registered after the driver's own exit handlers, so it runs before them. */
  if (atexit(note_exit) != 0 || pthread_atfork(NULL, NULL, note_fork) != 0)
    return STRAKE_OUT_OF_MEMORY();
  return STRAKE_OK;
}

static void load_once(void) {
  if (open_driver() != STRAKE_OK)
    snprintf(load_failure, sizeof load_failure, "%s", strake_last_error());
}

strake_status strake_driver_load(void) {
  pthread_once(&once, load_once);
  return *load_failure ? STRAKE_UNAVAILABLE("%s", load_failure) : strake_driver_check_alive();
}

strake_status strake_driver_check_alive(void) {
  if (atomic_load_explicit(&is_forked, memory_order_relaxed))
    return STRAKE_UNAVAILABLE("cuda: a process forked after CUDA was first used cannot use it");
  if (atomic_load_explicit(&is_exiting, memory_order_relaxed))
    return STRAKE_UNAVAILABLE("cuda: the process is exiting");
  return STRAKE_OK;
}

strake_status strake_driver_status(CUresult result, const char *function) {
  if (result == CUDA_SUCCESS) return STRAKE_OK;
  const char *name = NULL, *meaning = NULL;
  strake_driver.cuGetErrorName(result, &name);
  strake_driver.cuGetErrorString(result, &meaning);
  const strake_status status =
      result == CUDA_ERROR_OUT_OF_MEMORY ? STRAKE_ERROR_MEMORY : STRAKE_ERROR_DEVICE;
  return STRAKE_FAIL(status, "cuda: %s gave %s (%d): %s", function, name ? name : "an error",
                     (int)result, meaning ? meaning : "unknown");
}

CUstreamCaptureMode strake_relax_capture(void) {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  strake_driver.cuThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

void strake_restore_capture(CUstreamCaptureMode mode) {
  strake_driver.cuThreadExchangeStreamCaptureMode(&mode);
}
