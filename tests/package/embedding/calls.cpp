extern "C" {
#include "step.h"
}

strake_status in_cxx_too(strake_policy *policy) { return rehearse(policy); }
