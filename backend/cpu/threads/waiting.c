#include "backend/cpu/threads/waiting.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "policy/arithmetic.h"

enum { POLLS_PER_CLOCK = 32 };
enum { LINGER_NS = 2000, LONGEST_NAP_NS = 1000000 };

/* A worker that sleeps during a slow call is late for the next, and makes that one slow too. But
 * with more threads than cores, the one that is waited for may need this core. */
static _Atomic uint32_t spin_ns = 200000, yield_ns = 1000000;

void strake_cpu_wait_briefly(void) {
  atomic_store(&spin_ns, 20000);
  atomic_store(&yield_ns, 200000);
}

static void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

static void read_clock(strake_cpu_wait *wait) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  const uint64_t now = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
  if (!wait->start_ns) wait->start_ns = now;
  wait->waited_ns = now - wait->start_ns;
}

bool strake_cpu_spin(strake_cpu_wait *wait) {
  if (wait->waited_ns >= atomic_load(&yield_ns)) return false;
  const bool yields = wait->waited_ns >= atomic_load(&spin_ns);
  if (yields)
    sched_yield();
  else
    relax();
  if (yields || ++wait->polls % POLLS_PER_CLOCK == 0) read_clock(wait);
  return true;
}

bool strake_cpu_linger(strake_cpu_wait *wait) {
  return wait->waited_ns < LINGER_NS && strake_cpu_spin(wait);
}

void strake_cpu_pause(strake_cpu_wait *wait) {
  if (strake_cpu_spin(wait)) return;
  const struct timespec nap = {0, (long)strake_min(wait->waited_ns / 8, LONGEST_NAP_NS)};
  /* Not nanosleep, where a caller could be cancelled while others still use its stack. */
  syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &nap, NULL);
  read_clock(wait);
}
