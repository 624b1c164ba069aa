/* Waiting for another thread, which may have no core to run on until this one gives way. */
#ifndef STRAKE_CPU_WAITING_H
#define STRAKE_CPU_WAITING_H

#include <stdbool.h>
#include <stdint.h>

/* Zero-initialise before each wait. */
typedef struct strake_cpu_wait {
  uint64_t polls;
  uint64_t start_ns;
  uint64_t waited_ns;
} strake_cpu_wait;

/* Passes the time between two polls: it spins at first, and then yields. False once the wait has
 * been long enough that sleeping is cheaper. */
bool strake_cpu_spin(strake_cpu_wait *wait);

/* Spins for as long as a worker that is awake may take to join a task, and is false after that. */
bool strake_cpu_linger(strake_cpu_wait *wait);

/* Like strake_cpu_spin, for a waiter that nobody will wake, which goes on to take short naps. */
void strake_cpu_pause(strake_cpu_wait *wait);

/* From now on, every wait yields and sleeps sooner. */
void strake_cpu_wait_briefly(void);

#endif
