/* Strake: parallel algorithms for C, on a backend chosen at run time. */
#ifndef STRAKE_H
#define STRAKE_H

#include <strake/algorithms.h>
#include <strake/info.h>
#include <strake/kernels.h>
#include <strake/policy.h>
#include <strake/status.h>
#include <strake/tune.h>
#include <strake/typed.h>
#include <strake/version.h>
#include <strake/view.h>

#endif
