#include "backend/cuda/driver.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "policy/error.h"

enum { OLDEST_DRIVER = 12000 };

strake_driver_table strake_driver;

static atomic_bool is_forked, is_exiting;

static void note_fork(void) { atomic_store(&is_forked, true); }
static void note_exit(void) { atomic_store(&is_exiting, true); }

static void note_main_thread_end(void *unused) {
  (void)unused;
  note_exit();
}

/* How glibc destroys C++'s thread_local objects, which exit does before any atexit handler. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *in_library)
    __attribute__((weak));

void strake_driver_watch_for_exit(void) {
  static bool is_watching;
  if (syscall(SYS_gettid) != getpid() || is_watching || !__cxa_thread_atexit_impl) return;
  is_watching = __cxa_thread_atexit_impl(note_main_thread_end, NULL, &is_watching) == 0;
}

/* The driver calls back into this library when a graph is destroyed, even after a dlclose. */
static void stay_loaded(void) {
  Dl_info self;
  if (dladdr(&strake_driver, &self) &&
      !dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
    dlerror(); /* linked into the program itself */
}

static strake_status find_functions(void *library) {
  strake_driver_table *table = &strake_driver;
  const char *missing = NULL;
  STRAKE_DRIVER_FUNCTIONS(STRAKE_RESOLVE_FUNCTION)
  int version = 0;
  if (table->cuDriverGetVersion && table->cuDriverGetVersion(&version) != CUDA_SUCCESS)
    return STRAKE_UNAVAILABLE(
        "cuda: libcuda.so.1 is a stub or is broken; install the NVIDIA driver");
  if (version < OLDEST_DRIVER)
    return STRAKE_UNAVAILABLE(
        "cuda: the NVIDIA driver is too old, for CUDA %d.%d; install release 525 or later",
        version / 1000, version % 1000 / 10);
  if (missing) return STRAKE_UNAVAILABLE("cuda: the NVIDIA driver has no %s; update it", missing);
  table->version = version;
  return STRAKE_OK;
}

static strake_status open_driver(void) {
  void *library;
  strake_status status = strake_open_library("libcuda.so.1", &library);
  if (status == STRAKE_ERROR_MEMORY) return STRAKE_OUT_OF_MEMORY();
  if (status != STRAKE_OK)
    return STRAKE_UNAVAILABLE("cuda: no NVIDIA driver is installed (%s)", strake_last_error());
  STRAKE_TRY(find_functions(library));
  status = STRAKE_CU(cuInit, 0);
  if (status != STRAKE_OK) return status == STRAKE_ERROR_DEVICE ? STRAKE_ERROR_UNAVAILABLE : status;
  /* For an exit from another thread. Registered after the driver's own handlers, so it runs before
   * them. */
  if (atexit(note_exit) != 0 || pthread_atfork(NULL, NULL, note_fork) != 0)
    return STRAKE_OUT_OF_MEMORY();
  stay_loaded();
  return STRAKE_OK;
}

strake_status strake_driver_load(void) {
  static strake_loader loader;
  STRAKE_TRY(strake_load_once(&loader, open_driver));
  return strake_driver_check_alive();
}

bool strake_driver_is_exiting(void) {
  return atomic_load_explicit(&is_exiting, memory_order_relaxed);
}

strake_status strake_driver_check_alive(void) {
  if (atomic_load_explicit(&is_forked, memory_order_relaxed))
    return STRAKE_UNAVAILABLE("cuda: a process forked after CUDA was first used cannot use it");
  return strake_driver_is_exiting() ? STRAKE_UNAVAILABLE("cuda: the process is exiting")
                                    : STRAKE_OK;
}

static strake_status status_of(CUresult result) {
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY: return STRAKE_ERROR_MEMORY;
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED: return STRAKE_ERROR_UNAVAILABLE;
    default: return STRAKE_ERROR_DEVICE;
  }
}

strake_status strake_driver_status(CUresult result, const char *function) {
  if (result == CUDA_SUCCESS) return STRAKE_OK;
  const char *name = NULL, *meaning = NULL;
  strake_driver.cuGetErrorName(result, &name);
  strake_driver.cuGetErrorString(result, &meaning);
  if (result == CUDA_ERROR_DEINITIALIZED) note_exit();
  return STRAKE_FAIL(status_of(result), "cuda: %s gave %s (%d): %s", function,
                     name ? name : "an error", (int)result, meaning ? meaning : "unknown");
}

CUstreamCaptureMode strake_relax_capture(void) {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  strake_driver.cuThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

void strake_restore_capture(CUstreamCaptureMode mode) {
  /* Then the exchange changed nothing, or failed. */
  if (mode != CU_STREAM_CAPTURE_MODE_RELAXED)
    strake_driver.cuThreadExchangeStreamCaptureMode(&mode);
}
