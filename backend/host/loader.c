#include "backend/host/loader.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdatomic.h>

#include "backend/host/workspace.h"
#include "policy/error.h"

/* Linkers put the table of sections last. */
bool strake_is_whole_shared_object(strake_blob image) {
  Elf64_Ehdr header;
  if (image.size < sizeof header) return false;
  memcpy(&header, image.data, sizeof header);
  return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_shoff <= image.size &&
         (size_t)header.e_shnum * header.e_shentsize <= image.size - header.e_shoff;
}

typedef struct loading {
  strake_blob image;
  const void *kernel;
} loading;

/* From a private copy, so that later damage to the cache cannot reach mapped code. */
static strake_status load_in(const strake_workspace *space, void *context) {
  loading *self = context;
  char path[PATH_MAX];
  if (!strake_write_file(strake_workspace_path(space, "kernel.so", path), self->image.data,
                         self->image.size))
    return strake_workspace_failure(space, "write a kernel");
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  self->kernel = library ? dlsym(library, "strake_kernel") : NULL;
  if (self->kernel) return STRAKE_OK;
  return STRAKE_UNAVAILABLE("cannot load a kernel: %s; TMPDIR must allow execution", dlerror());
}

strake_status strake_load_host_kernel(const strake_kernel_key *key, strake_blob image,
                                      const void **kernel) {
  static atomic_size_t loaded;
  (void)key;
  if (atomic_load(&loaded) >= STRAKE_MAX_HOST_KERNELS)
    return STRAKE_UNSUPPORTED("source: this process is at the limit of %d host kernels",
                              STRAKE_MAX_HOST_KERNELS);
  loading self = {image, NULL};
  STRAKE_TRY(strake_in_workspace(load_in, &self));
  atomic_fetch_add(&loaded, 1);
  *kernel = self.kernel;
  return STRAKE_OK;
}
