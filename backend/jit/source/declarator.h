/* C's grammar of one declarator, with the specifiers before it. */
#ifndef STRAKE_JIT_SOURCE_DECLARATOR_H
#define STRAKE_JIT_SOURCE_DECLARATOR_H

#include "policy/tokens.h"

/* Rewriting leaves deeper structs and literals as they were written. C promises 63 levels. */
enum { STRAKE_MAX_NESTING = 64 };

/* Absent tokens have length 0. */
typedef struct strake_declarator {
  strake_token name;
  strake_token parameters; /* the first ( that opens any */
  strake_token end;        /* a comma, semicolon, equals sign, brace or unmatched ) */
  bool is_function;        /* and not a pointer to one */
  bool is_derived;         /* a pointer, an array or a function */
  /* The specifiers. */
  strake_token type;      /* a typedef's name, or a tag */
  strake_token aggregate; /* the word struct, union or enum */
  strake_token body;      /* the { that follows that */
  bool has_type, is_typedef, is_template;
} strake_declarator;

/* `earlier` is the declarator before the comma, whose specifiers hold; or NULL. */
strake_declarator strake_read_declarator(strake_token first, const strake_declarator *earlier);

/* `token`, or the first after it that is not part of an attribute. */
strake_token strake_skip_attributes(strake_token token);

/* The end of the GNU attributes that follow `token`, or else that token. */
strake_token strake_last_of_attributes(strake_token token);

bool strake_starts_aggregate(strake_token token);

/* What follows the word struct, union or enum. */
void strake_read_aggregate_head(strake_token keyword, strake_token *tag, strake_token *body);

/* The first comma, semicolon or unmatched bracket from `token` on. */
strake_token strake_skip_expression(strake_token token);

/* The semicolon or unmatched bracket that ends the declaration at `token`. */
strake_token strake_end_of_declaration(strake_token token);

#endif
