/* Splits C text into tokens. Its lines must have been spliced. */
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
  bool starts_line;
} strake_token;

#define STRAKE_NO_TOKEN ((strake_token){"", 0, false, false})

enum { STRAKE_MAX_IDENTIFIER_LENGTH = 255 };

strake_token strake_first_token(const char *source);
strake_token strake_next_token(strake_token token);

/* The next token that is outside directives. */
strake_token strake_next_code(strake_token token);

/* The next token of a directive, or one of length 0 where its last ends. */
strake_token strake_next_in_directive(strake_token token);

/* Where the last token of the directive ends. */
const char *strake_directive_end(strake_token token);

/* The bracket that closes `open`, or the end of the text. Directives are passed over. */
strake_token strake_closing_token(strake_token open);

bool strake_token_is(strake_token token, const char *text);
/* `words` ends with NULL. */
bool strake_token_is_any(strake_token token, const char *const *words);
bool strake_token_is_mark(strake_token token, const char *marks);
bool strake_token_is_word(strake_token token);
int strake_token_compare(strake_token a, strake_token b);

static inline bool strake_opens_directive(strake_token token) {
  return token.in_directive && token.starts_line;
}

/* INVALID, naming `argument`, unless `name` is a C identifier of at most 255 bytes. */
strake_status strake_check_identifier(const char *argument, const char *name);

#endif
