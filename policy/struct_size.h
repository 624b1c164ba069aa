/* Callers' structs, which may be from an older or a newer header. */
#ifndef STRAKE_POLICY_STRUCT_SIZE_H
#define STRAKE_POLICY_STRUCT_SIZE_H

#include <stddef.h>
#include <strake/status.h>

/* Copies the `size` bytes of the argument `name` into the library's own struct, and zeroes the
 * rest. `first_size` is the struct's size in its first release, where its next field now starts. */
strake_status strake_read_struct(const char *name, const void *given, size_t size, void *known,
                                 size_t first_size, size_t known_size);

#define STRAKE_READ_ARGS(args, size, known, first_size) \
  strake_read_struct("args", args, size, known, first_size, sizeof *(known))

#endif
