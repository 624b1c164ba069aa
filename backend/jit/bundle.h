/* A bundle's format: a header, an index in order of digest, and the entries' bytes. An entry is a
 * kernel's image or a source's expansion, and goes by the digest of all that decides it. */
#ifndef STRAKE_JIT_BUNDLE_H
#define STRAKE_JIT_BUNDLE_H

#include <pthread.h>
#include <strake/status.h>

#include "backend/jit/hash.h"
#include "policy/files.h"

enum { STRAKE_BUILD_ID_SIZE = 48, STRAKE_TARGETS_SIZE = 256 };

typedef struct strake_bundle_entry {
  strake_digest digest;
  uint64_t offset; /* from the start of the bundle */
  uint64_t size;
} strake_bundle_entry;

typedef struct strake_bundle {
  char magic[8];
  uint64_t checksum; /* of all that follows it */
  uint64_t size;
  char build[STRAKE_BUILD_ID_SIZE]; /* every format has its fields up to here */
  char targets[STRAKE_TARGETS_SIZE];
  uint64_t count;
} strake_bundle;

static inline strake_digest strake_entry_digest(strake_blob key) {
  return strake_digest_of((strake_digest){{0, 0}}, key.data, key.size);
}

/* A checked copy, from malloc. INVALID, with the cause, for any but a sound bundle of this build.
 */
strake_status strake_bundle_read(const void *data, size_t size, strake_bundle **bundle);

/* The bytes of the entry, which have no NUL after them; or NULL. */
const char *strake_bundle_find(const strake_bundle *bundle, strake_digest digest, size_t *size);

/* Starts as zeros, with its lock initialised. Threads may add to it at once. */
typedef struct strake_bundle_writer {
  pthread_mutex_t lock;
  struct strake_bundle_part *parts;
  size_t count;
  size_t bytes;
} strake_bundle_writer;

/* Copies the contents, unless it has that key. */
strake_status strake_bundle_add(strake_bundle_writer *writer, strake_blob key,
                                strake_blob contents);

/* Not while another thread adds. The caller frees bundle->data. */
strake_status strake_bundle_write(strake_bundle_writer *writer, const char *targets,
                                  strake_blob *bundle);
void strake_bundle_writer_free(strake_bundle_writer *writer);

#endif
