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
#elif defined(__powerpc64__)
enum { STRAKE_DEFAULT_FLOAT_MODE = 0, STRAKE_FLOAT_FLAGS = 0 };

/* The low byte of the FPSCR has the rounding and the traps. */
static inline uint64_t strake_float_mode(void) {
  uint64_t mode;
  __asm__ volatile("mffs %0" : "=d"(mode));
  return mode & 0xFF;
}

static inline void strake_set_float_mode(uint64_t mode) {
  __asm__ volatile("mtfsf 3, %0" : : "d"(mode) : "memory");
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

/* For a compiler, which may also use the x87, and whose exception flags are not the caller's. */
typedef struct strake_float_state {
  uint64_t mode;
  uint32_t x87[7];
} strake_float_state;

static inline strake_float_state strake_reset_float_state(void) {
  strake_float_state state = {strake_float_mode(), {0}};
  strake_set_float_mode(STRAKE_DEFAULT_FLOAT_MODE);
#if defined(__x86_64__)
  __asm__ volatile("fnstenv %0\n\tfninit" : "=m"(state.x87) : : "memory");
#endif
  return state;
}

static inline void strake_restore_float_state(strake_float_state state) {
#if defined(__x86_64__)
  __asm__ volatile("fldenv %0" : : "m"(state.x87) : "memory");
#endif
  strake_set_float_mode(state.mode);
}

#endif
