#pragma once

#include <strake/strake.h>

#include "harness/cell.h"

namespace bench::cpu {

Suite make_suite(strake_policy *policy);

}  // namespace bench::cpu
