#pragma once

#include "harness/race.h"

namespace bench::cpu {

// Wall time of calls on `n` items, with the other contenders' threads asleep.
Timing timing_for(size_t n);

// For a call that uses up an input, of which there are `calls` in each round.
Timing timing_of_at_most(size_t calls);

}  // namespace bench::cpu
