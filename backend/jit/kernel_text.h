/* Puts a kernel's text together. It starts with the options and the target, so the text alone is
 * the key of its image. */
#ifndef STRAKE_JIT_KERNEL_TEXT_H
#define STRAKE_JIT_KERNEL_TEXT_H

#include "backend/jit/jit.h"
#include "backend/jit/source/user_source.h"

/* `source` may have no expansion. The caller frees text->data. */
strake_status strake_make_kernel_text(const strake_kernel_request *request,
                                      strake_user_source source, strake_blob *text);

/* The same for all that decides an expansion, and then `rest`. */
strake_status strake_make_source_key(const strake_kernel_key *key, const strake_source_files *files,
                                     const char *rest, strake_blob *text);

#endif
