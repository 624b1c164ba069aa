/* In C, an enum or a tagged struct that is defined inside a struct belongs to the scope around it.
 * In C++ it belongs to that struct. */
#ifndef STRAKE_CUDA_NESTED_TAGS_H
#define STRAKE_CUDA_NESTED_TAGS_H

#include <strake/status.h>

#include "policy/files.h"

/* Copies a kernel's text, with such definitions moved before their declaration. The caller frees
 * it. */
strake_status strake_hoist_tags(const char *text, strake_blob *hoisted);

#endif
