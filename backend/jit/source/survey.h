/* What a function's text suggests about its time to compile. A wrong guess costs only time. */
#ifndef STRAKE_JIT_SOURCE_SURVEY_H
#define STRAKE_JIT_SOURCE_SURVEY_H

#include "backend/jit/source/declarations.h"

typedef struct strake_survey {
  unsigned loops;
  bool multiplies;
  bool reads_any_field; /* and not only those that the text spells out, which are few */
} strake_survey;

/* Adds the function and those that it leads to, unless these declarations have had them surveyed.
 */
void strake_survey_function(strake_declarations *declarations, const char *name,
                            strake_survey *survey);

#endif
