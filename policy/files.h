/* Whole files in and out of memory. Each function sets errno when it returns false. */
#ifndef STRAKE_POLICY_FILES_H
#define STRAKE_POLICY_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* From malloc, with a NUL after the last byte. */
typedef struct strake_blob {
  char *data;
  size_t size;
} strake_blob;

/* Reads a regular file of at most `limit` bytes. */
bool strake_read_file(const char *path, size_t limit, strake_blob *contents);

/* The same for a file that is this user's, and that nobody else may write. */
bool strake_read_private_file(const char *path, size_t limit, strake_blob *contents);

/* Creates or replaces `path` in one step, for the user alone: a reader sees all of it or none. */
bool strake_write_file(const char *path, const void *data, size_t size);

/* Creates the folder and its missing parents, for the user alone. */
bool strake_make_folders(const char *path);

/* A stream that writes to a new blob, or NULL. Unlike open_memstream's, it reports a write that was
 * lost for want of memory. */
FILE *strake_open_blob(strake_blob *blob);

/* Ends that stream. On failure frees the blob. */
bool strake_close_blob(FILE *stream, strake_blob *blob);

#endif
