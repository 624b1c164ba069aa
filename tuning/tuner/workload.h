/* One call that the tuner times. */
#ifndef STRAKE_TUNER_WORKLOAD_H
#define STRAKE_TUNER_WORKLOAD_H

#include <strake/strake.h>

#include "tuning/row.h"

typedef struct strake_workload {
  strake_algorithm algorithm;
  size_t item;
  size_t size;      /* as in a row */
  size_t footprint; /* bytes of each array */
  strake_type type;
  const char *source;
  const char *op;
} strake_workload;

#endif
