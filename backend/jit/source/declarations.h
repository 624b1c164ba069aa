/* The names that an expansion declares at file scope. The compiler's preprocessor has run, so C's
 * grammar alone tells them. */
#ifndef STRAKE_JIT_SOURCE_DECLARATIONS_H
#define STRAKE_JIT_SOURCE_DECLARATIONS_H

#include <stdio.h>

#include "policy/tokens.h"

/* A function's prototype is none of these: it may well declare one of libc's. */
typedef enum strake_declared {
  STRAKE_DECLARED_FUNCTION = 1,
  STRAKE_DECLARED_OTHER = 2, /* a typedef, a variable or an enumerator */
  STRAKE_DECLARED_TAG = 4,   /* of a struct, union or enum that has its body here */
  STRAKE_DECLARED_MACRO = 8, /* and still in force at the end */
  STRAKE_DECLARED_FORMER_MACRO = 16,
  STRAKE_DECLARED_NOTHING = 32 /* an #undef */
} strake_declared;

typedef struct strake_declaration {
  strake_token name;
  strake_declared kind;
  strake_token parameters; /* the ( of a function, or of a pointer to one */
  strake_token type;       /* the typedef's name or the tag that its type starts with */
  const char *no_return;   /* the closing brace of a function that returns no value */
  const char *end;         /* the last token of its declaration */
  /* For a struct's tag and its first typedef: that typedef, or else the tag. That one has the later
   * of their ends. */
  const struct strake_declaration *struct_name;
  const char *struct_end;
  bool names_struct;    /* a typedef, and the first name of a struct or union itself */
  bool is_outer_struct; /* the tag of a struct or union that is inside no other */
  bool is_called;       /* a tag that is also a function's name */
  bool is_used;         /* a function that is named elsewhere too */
  bool is_surveyed;     /* a function: see survey.h */
} strake_declaration;

typedef struct strake_declarations {
  size_t count;
  strake_declaration *list;     /* all but macros are in the order of the text */
  strake_declaration **by_name; /* and then by place */
} strake_declarations;

/* They point into `expansion`. */
strake_status strake_declarations_read(const char *expansion, strake_declarations *declarations);
void strake_declarations_free(strake_declarations *declarations);

/* The first of that name whose kind is in the mask, or NULL. */
const strake_declaration *strake_find_declared(const strake_declarations *declarations,
                                               strake_token name, unsigned kinds);

/* The same for a name as a call's arguments spell it. */
const strake_declaration *strake_find_named(const strake_declarations *declarations,
                                            const char *name, unsigned kinds);

/* Whether `name` is a function, a pointer to one, or a macro. */
bool strake_declares_callable(const strake_declarations *declarations, const char *name);

/* Sets `is_used` for a function that a call names. */
void strake_note_use(strake_declarations *declarations, const char *name);

/* The tokens that declare one parameter, and its name among them. */
typedef struct strake_parameter {
  strake_token first, name, end;
} strake_parameter;

/* False unless calling `function` calls one function, and that parameter could be a number. */
bool strake_find_parameter(const strake_declarations *declarations, const char *function,
                           size_t index, strake_parameter *parameter);

/* Writes its declaration as a type, for the compiler to make out. */
void strake_write_parameter_type(const strake_parameter *parameter, FILE *out);

#endif
