#pragma once

#include <strake/strake.h>

#include "harness/cell.h"

namespace bench::gpu {

Suite make_suite(strake_policy *policy);

}  // namespace bench::gpu
