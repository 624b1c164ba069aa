/* Text as editors save it, made into text that every compiler reads alike. */
#ifndef STRAKE_JIT_SOURCE_SPELLING_H
#define STRAKE_JIT_SOURCE_SPELLING_H

#include <strake/status.h>

#include "policy/files.h"

/* The bytes that one byte of a name takes in ASCII, at most. */
enum { STRAKE_SPELLED_BYTE = 8 };

/* Drops a byte order mark, ends lines with \n, and splices them without moving later ones. `name`
 * is for errors. The caller frees plain->data. */
strake_status strake_plain_lines(const char *name, const char *text, strake_blob *plain);

/* Writes text with its names in ASCII, since NVRTC takes no others. */
void strake_write_in_ascii(const char *text, size_t length, FILE *out);

/* The same for one name, into room for STRAKE_SPELLED_BYTE times its length, and one. */
void strake_name_in_ascii(const char *name, char *room);

/* Undoes that in place, and returns the new length. */
size_t strake_names_from_ascii(char *text, size_t length);

#endif
