#pragma once

#include "harness/race.h"

namespace bench::cpu {

// Wall time of calls on `n` items, with the other contenders' threads asleep.
Timing timing_for(size_t n);

}  // namespace bench::cpu
