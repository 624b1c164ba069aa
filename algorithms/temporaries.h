/* Memory between the steps of an algorithm that is composed of others. It is stream-ordered, so a
 * composition never waits and can be captured. Borrow all of it before the first step, and let only
 * the last step write the caller's memory: a call that fails has then written nothing. */
#ifndef STRAKE_ALGORITHMS_TEMPORARIES_H
#define STRAKE_ALGORITHMS_TEMPORARIES_H

#include <strake/backend.h>

enum { STRAKE_MAX_TEMPORARIES = 24 };

/* Start with just the policy. */
typedef struct strake_temporaries {
  strake_policy *policy;
  size_t count;
  struct {
    void *memory;
    size_t bytes;
  } borrowed[STRAKE_MAX_TEMPORARIES];
} strake_temporaries;

/* An array of n > 0 items, whose contents are junk. */
strake_status strake_borrow(strake_temporaries *temporaries, strake_type type, size_t n,
                            strake_view *array);

/* Gives back all that was borrowed, and passes `status` through. */
strake_status strake_give_back(strake_temporaries *temporaries, strake_status status);

#endif
