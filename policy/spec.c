#include "policy/spec.h"

#include <stdlib.h>
#include <string.h>

#include "policy/error.h"

static char *trim(char *text) {
  text += strspn(text, " \t");
  size_t length = strlen(text);
  while (length && strchr(" \t\r\n", text[length - 1])) text[--length] = '\0';
  return text;
}

static strake_status add_option(strake_spec *spec, char *text) {
  if (spec->count == STRAKE_MAX_SPEC_OPTIONS)
    return STRAKE_INVALID("spec: more than %d options", STRAKE_MAX_SPEC_OPTIONS);
  const char *key = strchr(text, '=') ? trim(strsep(&text, "=")) : "";
  const strake_option option = {key, trim(text)};
  if (!*option.value)
    return STRAKE_INVALID("spec: option %zu of %s has no value", spec->count + 1, spec->name);
  for (size_t i = 0; i < spec->count; i++)
    if (strcmp(spec->options[i].key, key) == 0)
      return STRAKE_INVALID("spec: \"%s\" and \"%s\" set the same option", spec->options[i].value,
                            option.value);
  spec->options[spec->count++] = option;
  return STRAKE_OK;
}

strake_status strake_spec_parse(const char *text, strake_spec *spec) {
  const size_t length = strnlen(text, sizeof spec->storage);
  if (length > STRAKE_MAX_SPEC_LENGTH)
    return STRAKE_INVALID("spec: longer than %d characters", STRAKE_MAX_SPEC_LENGTH);
  char *rest = memcpy(spec->storage, text, length + 1);
  spec->name = trim(strsep(&rest, ":"));
  spec->count = 0;
  while (rest) STRAKE_TRY(add_option(spec, strsep(&rest, ",")));
  return STRAKE_OK;
}

strake_status strake_option_number(strake_option option, uint32_t least, uint32_t most,
                                   uint32_t *number) {
  const bool only_digits = option.value[strspn(option.value, "0123456789")] == '\0';
  const unsigned long long value = strtoull(option.value, NULL, 10);
  if (!only_digits || value < least || value > most)
    return STRAKE_INVALID("spec: %s%s%.80s is not a whole number from %u to %u", option.key,
                          *option.key ? "=" : "", option.value, least, most);
  *number = (uint32_t)value;
  return STRAKE_OK;
}

strake_status strake_option_compile(strake_option option, bool *never_compiles) {
  *never_compiles = strcmp(option.value, "never") == 0;
  if (*never_compiles || strcmp(option.value, "allowed") == 0) return STRAKE_OK;
  return STRAKE_INVALID("spec: compile=%.80s is not never or allowed", option.value);
}

strake_status strake_option_unknown(strake_option option, const char *backend, const char *known) {
  return STRAKE_INVALID("spec: %s has no option \"%.80s\"; it takes %s", backend,
                        *option.key ? option.key : option.value, known);
}
