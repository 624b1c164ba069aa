extern "C" {
#include "step.h"
int is_linked(void);
}

strake_status in_cxx_too(strake_policy *policy) {
  return is_linked() ? rehearse(policy) : STRAKE_ERROR_INVALID;
}
