#ifndef STRAKE_CPU_POLICY_H
#define STRAKE_CPU_POLICY_H

#include <strake/backend.h>

extern const strake_backend strake_cpu_backend;

#endif
