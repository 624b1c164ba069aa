/* Compiled kernels on disk, one file each. Any trouble is a miss, never an error. */
#ifndef STRAKE_JIT_DISK_CACHE_H
#define STRAKE_JIT_DISK_CACHE_H

#include <limits.h>

#include "policy/files.h"

/* Finds or creates the cache folder. False if there is none that only this user can write. */
bool strake_cache_folder(char path[PATH_MAX]);

/* `key` is all that decides the image, except for the compiler's identity, `stamp`. A NULL stamp
 * accepts any, so that kernels outlive the compiler's removal. */
bool strake_cache_load(strake_blob key, const char *stamp, strake_blob *image);
void strake_cache_store(strake_blob key, const char *stamp, strake_blob image);

/* Waits, for a minute at most, while another process makes that entry, and then has others wait
 * until the release. */
int strake_cache_claim(strake_blob key, const char *stamp);
void strake_cache_release(strake_blob key, const char *stamp, int claim);

#endif
