/* C makes an enumerator an int, and a choice between narrow bit-fields too. C++ may leave either
 * unsigned. */
#ifndef STRAKE_CUDA_PROMOTIONS_H
#define STRAKE_CUDA_PROMOTIONS_H

#include <strake/status.h>

#include "policy/files.h"

/* Copies a kernel's text, with those of its source promoted. The caller frees it. */
strake_status strake_promote_as_in_c(const char *text, strake_blob *promoted);

#endif
