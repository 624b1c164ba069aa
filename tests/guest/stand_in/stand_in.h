/* A stand-in for the CUDA driver, NVRTC and the heap, in one library that dlopen is led to. It
 * keeps the driver's books and rules, and aborts on a call that breaks one. Kernels are never run.
 */
#ifndef STRAKE_TESTS_STAND_IN_H
#define STRAKE_TESTS_STAND_IN_H

#include <cuda.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stand_in_setup {
  bool has_driver;
  bool has_nvrtc;
  bool has_memory_pools;
  int driver_version; /* 13000 for 13.0 */
  int nvrtc_version;  /* likewise */
  int nvrtc_newest_sm;
  int sm;
  size_t device_bytes; /* 0: no limit */
  CUresult init_result;
  CUresult load_result;
  void (*while_compiling)(void);
  void (*while_launching)(void);
  bool forbids_calls;
} stand_in_setup;
extern stand_in_setup stand_in;

typedef enum stand_in_part { STAND_IN_HEAP, STAND_IN_DRIVER, STAND_IN_NVRTC } stand_in_part;

/* Lets `skipped` calls of the part through, and fails the next, for want of memory or otherwise. */
void stand_in_fail(stand_in_part part, long skipped, bool for_memory);
/* The name of the function that failed, or NULL if none has. */
const char *stand_in_stop_failing(void);

/* How many calls so far had `text` in their name. The heap's are all named "heap". */
long stand_in_calls(const char *text);

/* What has been made and not freed. Heap blocks count only if no sanitizer replaces the heap. */
long stand_in_heap_blocks(void);
long stand_in_driver_objects(void);
/* What is allocated, and what the pool holds idle. */
size_t stand_in_device_bytes(void);
long stand_in_libraries(void);
long stand_in_programs(void);

/* Such as "cubin sm_90" or "ptx compute_90". */
const char *stand_in_last_image(void);

/* What an application would do through the runtime. There are two devices. */
CUcontext stand_in_primary_context(int device);
void stand_in_reset_device(int device);
CUstream stand_in_stream(CUcontext context, bool is_blocking);
void stand_in_begin_capture(CUstream stream); /* in the global mode */
CUgraph stand_in_end_capture(CUstream stream);
void stand_in_destroy_graph(CUgraph graph);

#ifdef __cplusplus
}
#endif
#endif
