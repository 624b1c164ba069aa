#include "backend/cuda/library.h"

#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "policy/error.h"

/* The program itself comes first. */
static int note_interpreter(struct dl_phdr_info *program, size_t size, void *has_one) {
  (void)size;
  for (size_t i = 0; i < program->dlpi_phnum; i++)
    *(bool *)has_one |= program->dlpi_phdr[i].p_type == PT_INTERP;
  return 1;
}

static bool is_static_program(void) {
  bool has_interpreter = false;
  dl_iterate_phdr(note_interpreter, &has_interpreter);
  return !has_interpreter;
}

strake_status strake_load_once(strake_loader *loader, strake_status (*load)(void)) {
  if (atomic_load(&loader->is_loaded)) return STRAKE_OK;
  /* NVIDIA's libraries would bring a second libc with them, and crash in it. */
  if (is_static_program())
    return STRAKE_UNAVAILABLE("cuda: a program linked with -static cannot load NVIDIA's libraries");
  /* Unlike a mutex, this is free in a child that was forked while another thread held it. */
  const int process = getpid();
  while (atomic_exchange(&loader->busy_process, process) == process)
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  const strake_status status = atomic_load(&loader->is_loaded) ? STRAKE_OK : load();
  if (status == STRAKE_OK) atomic_store(&loader->is_loaded, true);
  atomic_store(&loader->busy_process, 0);
  return status;
}

strake_status strake_open_library(const char *path, void **library) {
  errno = 0;
  *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (*library) return STRAKE_OK;
  const bool lacks_memory = errno == ENOMEM;
  const char *reason = dlerror();
  return STRAKE_FAIL(
      lacks_memory || errno == ENOMEM ? STRAKE_ERROR_MEMORY : STRAKE_ERROR_UNAVAILABLE, "%s",
      reason ? reason : path);
}
