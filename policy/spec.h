/* Policy specs: NAME, or NAME:OPTION,OPTION where an option is VALUE or KEY=VALUE. */
#ifndef STRAKE_POLICY_SPEC_H
#define STRAKE_POLICY_SPEC_H

#include <strake/backend.h>

enum { STRAKE_MAX_SPEC_LENGTH = 4095, STRAKE_MAX_SPEC_OPTIONS = 16 };

typedef struct strake_spec {
  const char *name;
  strake_option options[STRAKE_MAX_SPEC_OPTIONS];
  size_t count;
  char storage[STRAKE_MAX_SPEC_LENGTH + 1];
} strake_spec;

strake_status strake_spec_parse(const char *text, strake_spec *spec);

/* The option's value as a decimal number in [least, most], else INVALID. */
strake_status strake_option_number(strake_option option, uint32_t least, uint32_t most,
                                   uint32_t *number);

/* Reads compile=never, or the default compile=allowed. */
strake_status strake_option_compile(strake_option option, bool *never_compiles);

/* INVALID, saying which options `backend` takes. */
strake_status strake_option_unknown(strake_option option, const char *backend, const char *known);

#endif
