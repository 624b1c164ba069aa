/* A class with a constructor cannot have a member of its own name, as a C struct can. */
#ifndef STRAKE_CUDA_LOOPING_STRUCT_TAGS_H
#define STRAKE_CUDA_LOOPING_STRUCT_TAGS_H

#include <strake/status.h>

#include "policy/files.h"

/* Copies a kernel's text, with other tags for such structs of the source. The caller frees it. */
strake_status strake_rename_tags(const char *text, strake_blob *renamed);

#endif
