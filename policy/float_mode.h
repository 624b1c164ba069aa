/* Every thread computes in the default floating-point mode. The caller's rounding or
 * flush-to-zero would make the bits depend on the backend, and on which thread took which tile. */
#ifndef STRAKE_POLICY_FLOAT_MODE_H
#define STRAKE_POLICY_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__)
enum { STRAKE_DEFAULT_FLOAT_MODE = 0x1F80, STRAKE_FLOAT_FLAGS = 0x3F };

static inline uint64_t strake_float_mode(void) { return __builtin_ia32_stmxcsr(); }
static inline void strake_set_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { STRAKE_DEFAULT_FLOAT_MODE = 0, STRAKE_FLOAT_FLAGS = 0 };

static inline uint64_t strake_float_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static inline void strake_set_float_mode(uint64_t mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#else
enum { STRAKE_DEFAULT_FLOAT_MODE = 0, STRAKE_FLOAT_FLAGS = 0 };

static inline uint64_t strake_float_mode(void) { return STRAKE_DEFAULT_FLOAT_MODE; }
static inline void strake_set_float_mode(uint64_t mode) { (void)mode; }
#endif

/* Returns the mode to give to strake_leave_default_float_mode. */
static inline uint64_t strake_enter_default_float_mode(void) {
  const uint64_t mode = strake_float_mode();
  if ((mode & ~(uint64_t)STRAKE_FLOAT_FLAGS) == STRAKE_DEFAULT_FLOAT_MODE)
    return STRAKE_DEFAULT_FLOAT_MODE;
  strake_set_float_mode(STRAKE_DEFAULT_FLOAT_MODE);
  return mode;
}

static inline void strake_leave_default_float_mode(uint64_t mode) {
  if (mode != STRAKE_DEFAULT_FLOAT_MODE) strake_set_float_mode(mode);
}

#endif
