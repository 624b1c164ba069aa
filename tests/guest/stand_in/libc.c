/* The parts of libc that the stand-in replaces: the heap, and dlopen. */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "calls.h"

static atomic_long blocks;
static atomic_bool is_spared;

long stand_in_heap_blocks(void) { return blocks; }

static bool refuses(void) {
  if (is_spared || note_call(STAND_IN_HEAP, "heap") == WORKS) return false;
  errno = ENOMEM;
  return true;
}

static void *counted(void *block) {
  if (block) blocks++;
  return block;
}

void *malloc(size_t size) { return refuses() ? NULL : counted(__libc_malloc(size)); }

void *calloc(size_t count, size_t size) {
  return refuses() ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
  if (!block) return malloc(size);
  return refuses() ? NULL : __libc_realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
  return refuses() ? NULL : counted(__libc_memalign(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  void *created = aligned_alloc(alignment, size);
  if (created) *block = created;
  return created ? 0 : ENOMEM;
}

void free(void *block) {
  if (block) blocks--;
  __libc_free(block);
}

/* glibc ends the process if this one's allocation fails. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *in_library) {
  int (*real)(void (*)(void *), void *, void *) = dlsym(RTLD_NEXT, __func__);
  is_spared = true;
  const int error = real(destroy, object, in_library);
  is_spared = false;
  return error;
}

static const char *redirect(const char *path) {
  const bool is_driver = strstr(path, "libcuda.so"), is_nvrtc = strstr(path, "libnvrtc");
  if (!is_driver && !is_nvrtc) return path;
  Dl_info self;
  DEMAND(dladdr(&blocks, &self), "the stand-in must have a path");
  const bool is_absent = (is_driver && !stand_in.has_driver) || (is_nvrtc && !stand_in.has_nvrtc);
  return is_absent ? "libabsent.so" : self.dli_fname;
}

void *dlopen(const char *path, int flags) {
  void *(*real)(const char *, int) = dlsym(RTLD_NEXT, __func__);
  const char *opened = path ? redirect(path) : NULL;
  if (opened != path && note_call(STAND_IN_HEAP, "dlopen") != WORKS) {
    errno = ENOMEM;
    return NULL;
  }
  return real(opened, flags);
}
