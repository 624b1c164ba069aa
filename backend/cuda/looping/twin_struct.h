/* Writes the plain twin of a looped struct or union, for its own body: see twin_structs.cu. */
#ifndef STRAKE_CUDA_LOOPING_TWIN_STRUCT_H
#define STRAKE_CUDA_LOOPING_TWIN_STRUCT_H

#include "backend/cuda/looping/looper.h"

typedef struct strake_struct_definition {
  strake_token keyword, tag, open, close;
  strake_token after; /* and past its attributes */
} strake_struct_definition;

/* Whether `keyword` starts a definition with no base. */
bool strake_read_struct_definition(strake_token keyword, strake_struct_definition *read);

/* Such a struct's members belong to the one around it, and it can have nothing else. */
bool strake_is_anonymous(const strake_struct_definition *definition);

/* Its tag, or the one that it is given. `text` is where places count from. */
void strake_write_tag(const strake_struct_definition *definition, const char *text, FILE *out);

/* These are for the end of the body, after the typedef strake_self. They take no line. */
void strake_write_twin(looper *self, const strake_struct_definition *definition);
void strake_write_fussiness(looper *self, const strake_struct_definition *definition);

#endif
