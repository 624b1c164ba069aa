#include "tuning/row.h"

const strake_schema *const strake_cpu_schemas[STRAKE_ALGORITHM_COUNT] = {NULL};
