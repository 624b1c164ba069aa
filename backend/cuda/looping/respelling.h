/* Two spellings would stop the rewriting. A class with a constructor cannot have a member of its
 * own name, as a C struct can, and a name in parentheses cannot become several declarators. */
#ifndef STRAKE_CUDA_LOOPING_RESPELLING_H
#define STRAKE_CUDA_LOOPING_RESPELLING_H

#include <strake/status.h>

#include "policy/files.h"

/* Copies a kernel's text, with other tags for such structs, and without such parentheses. The
 * caller frees it. */
strake_status strake_respell(const char *text, strake_blob *respelled);

#endif
