/* Splits user source into C tokens, without preprocessing it. */
#ifndef STRAKE_POLICY_TOKENS_H
#define STRAKE_POLICY_TOKENS_H

#include <stdbool.h>
#include <stddef.h>
#include <strake/status.h>

/* A word, a number, a quoted literal or one punctuation mark. The end of the text has length 0. */
typedef struct strake_token {
  const char *text;
  size_t length;
  bool in_directive; /* part of a preprocessor line, its # included */
} strake_token;

strake_token strake_first_token(const char *source);
strake_token strake_next_token(strake_token token);

/* The bracket that closes `open`, or the end of the text. */
strake_token strake_closing_token(strake_token open);

bool strake_token_is(strake_token token, const char *text);
/* `words` ends with NULL. */
bool strake_token_is_any(strake_token token, const char *const *words);
bool strake_token_is_word(strake_token token);

/* INVALID, naming `argument`, unless `name` is a C identifier of at most 255 characters. */
strake_status strake_check_identifier(const char *argument, const char *name);

#endif
