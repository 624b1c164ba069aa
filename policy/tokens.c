#include "policy/tokens.h"

#include <string.h>

#include "policy/error.h"

/* <ctype.h> would depend on the application's locale. */
static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool starts_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (unsigned char)c >= 0x80;
}

static bool continues_word(char c) { return starts_word(c) || is_digit(c); }

static bool continues_number(const char *at) {
  return continues_word(*at) || *at == '.' ||
         ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]));
}

static size_t token_length(const char *text) {
  size_t length = *text ? 1 : 0;
  if (starts_word(*text)) {
    while (continues_word(text[length])) length++;
  } else if (is_digit(text[*text == '.'])) {
    while (continues_number(text + length)) length++;
  } else if (*text == '"' || *text == '\'') {
    while (text[length] && text[length] != *text && text[length] != '\n')
      length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    if (text[length] == *text) length++;
  }
  return length;
}

static strake_token token_from(const char *at, bool in_directive, bool starts_line) {
  for (;;) {
    if (at[0] == '/' && at[1] == '/') {
      at += strcspn(at, "\n");
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
      starts_line |= *at++ == '\n';
    } else {
      return (strake_token){at, token_length(at), starts_line ? *at == '#' : in_directive && *at,
                            starts_line};
    }
  }
}

strake_token strake_first_token(const char *source) { return token_from(source, false, true); }

strake_token strake_next_token(strake_token token) {
  return token_from(token.text + token.length, token.in_directive, false);
}

strake_token strake_next_code(strake_token token) {
  do token = strake_next_token(token);
  while (token.in_directive);
  return token;
}

strake_token strake_next_in_directive(strake_token token) {
  const strake_token next = strake_next_token(token);
  if (next.in_directive && !next.starts_line) return next;
  return (strake_token){token.text + token.length, 0, true, false};
}

const char *strake_directive_end(strake_token token) {
  while (token.length) token = strake_next_in_directive(token);
  return token.text;
}

strake_token strake_closing_token(strake_token open) {
  size_t depth = 0;
  strake_token token = open;
  for (; token.length; token = strake_next_code(token)) {
    if (strake_token_is_mark(token, "([{")) depth++;
    if (strake_token_is_mark(token, ")]}") && --depth == 0) break;
  }
  return token;
}

bool strake_token_is(strake_token token, const char *text) {
  return strncmp(token.text, text, token.length) == 0 && text[token.length] == '\0';
}

bool strake_token_is_any(strake_token token, const char *const *words) {
  while (*words && !strake_token_is(token, *words)) words++;
  return *words != NULL;
}

bool strake_token_is_mark(strake_token token, const char *marks) {
  return token.length == 1 && strchr(marks, *token.text);
}

bool strake_token_is_word(strake_token token) { return token.length && starts_word(*token.text); }

int strake_token_compare(strake_token a, strake_token b) {
  if (a.length != b.length) return a.length < b.length ? -1 : 1;
  return memcmp(a.text, b.text, a.length);
}

strake_status strake_check_identifier(const char *argument, const char *name) {
  if (!name) return STRAKE_INVALID("%s is NULL", argument);
  const size_t length = starts_word(*name) ? token_length(name) : 0;
  if (length == 0 || name[length] != '\0' || length > STRAKE_MAX_IDENTIFIER_LENGTH)
    return STRAKE_INVALID("%s: \"%.80s\" is not a C identifier of at most %d characters", argument,
                          name, STRAKE_MAX_IDENTIFIER_LENGTH);
  return STRAKE_OK;
}
