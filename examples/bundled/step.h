#ifndef STEP_H
#define STEP_H

#include <strake/strake.h>

#include "particle.h"

/* Moves the particles on, and gives the height of the highest. */
strake_status step(strake_policy *policy, particle *particles, size_t n, float dt, float *highest);

/* Makes each of the program's calls, for its bundle. */
strake_status rehearse(strake_policy *policy);

#endif
