/* Finds the names that user source defines at file scope. Names that only a macro's expansion
 * defines are not found. */
#ifndef STRAKE_POLICY_DEFINITIONS_H
#define STRAKE_POLICY_DEFINITIONS_H

#include "policy/tokens.h"

typedef enum strake_definition_kind {
  STRAKE_DEFINES_FUNCTION,
  STRAKE_DEFINES_MACRO,
  STRAKE_DEFINES_OTHER /* a typedef, a variable or an enumerator */
} strake_definition_kind;

/* Zero-initialise, then pass to strake_next_definition until it returns false. */
typedef struct strake_definition {
  strake_token name;
  strake_definition_kind kind;
  /* Where the search stands. */
  size_t depth;
  bool in_initialiser;
  bool in_enum;
} strake_definition;

bool strake_next_definition(const char *source, strake_definition *definition);

/* The name token of that definition, or a token of length 0. `name` NULL matches any. */
strake_token strake_find_definition(const char *source, strake_definition_kind kind,
                                    const char *name);

/* Whether `name` can be called: a function, or a word that the source's macros may make one. */
bool strake_source_may_define(const char *source, const char *name);

#endif
