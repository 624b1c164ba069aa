#include "policy/trace.h"

#if STRAKE_HAVE_CUDA && __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

#include "policy/environment.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool is_attached;
static nvtxDomainHandle_t domain;

static void find_profiler(void) {
  /* NVTX loads what this variable names, and would do so even in a set-user-ID program. */
  is_attached = strake_environment("NVTX_INJECTION64_PATH") != NULL;
  if (is_attached) domain = nvtxDomainCreateA("strake");
}

bool strake_trace_begin(const char *name) {
  pthread_once(&once, find_profiler);
  if (!is_attached) return false;
  nvtxDomainRangePushEx(domain, &(nvtxEventAttributes_t){.version = NVTX_VERSION,
                                                         .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                                         .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                                         .message.ascii = name});
  return true;
}

void strake_trace_end(void) { nvtxDomainRangePop(domain); }
#else
bool strake_trace_begin(const char *name) {
  (void)name;
  return false;
}

void strake_trace_end(void) {}
#endif
