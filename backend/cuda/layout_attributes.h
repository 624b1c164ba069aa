/* NVRTC lays out some structs in other ways than a C compiler does, and says nothing. */
#ifndef STRAKE_CUDA_LAYOUT_ATTRIBUTES_H
#define STRAKE_CUDA_LAYOUT_ATTRIBUTES_H

#include <strake/status.h>

#include "policy/files.h"

/* Copies a kernel's text, with the source's structs spelled so that `packed`, `aligned` and
 * anonymous members mean what they do in C. Lines keep their numbers. The caller frees it. */
strake_status strake_mend_layouts(const char *text, strake_blob *mended);

#endif
