#include "backend/cpu/pool.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "backend/cpu/board.h"
#include "backend/cpu/cores.h"
#include "backend/cpu/float_mode.h"
#include "backend/cpu/waiting.h"
#include "policy/arithmetic.h"

static struct {
  strake_cpu_board board;
  alignas(STRAKE_CPU_APART) _Atomic uint32_t bell; /* changes when the board has news */
  alignas(STRAKE_CPU_APART) atomic_size_t workers;
  atomic_bool is_resizing;
  atomic_bool is_stopped;
  _Atomic uint32_t bits_to_wake;
  atomic_bool is_asleep[STRAKE_CPU_MAX_THREADS];
  pthread_t threads[STRAKE_CPU_MAX_THREADS];
} pool;

/* A futex can wake just those sleepers whose bit is in a mask. */
static uint32_t bit_of(size_t worker) { return (uint32_t)1 << worker % 32; }

static void wake(uint32_t bits, int most) {
  if (bits) syscall(SYS_futex, &pool.bell, FUTEX_WAKE_BITSET_PRIVATE, most, NULL, NULL, bits);
}

/* Each wake costs microseconds, so the caller wakes one worker and that one wakes the rest. */
static void ring_for(size_t first, size_t count) {
  atomic_fetch_add(&pool.bell, 1);
  uint32_t bits = 0;
  for (size_t worker = first; worker < first + count; worker++)
    if (atomic_load(&pool.is_asleep[worker])) bits |= bit_of(worker);
  if (bits) atomic_fetch_or(&pool.bits_to_wake, bits);
  wake(bits, 1);
}

static void sleep_until_rung(size_t worker, uint32_t bell) {
  atomic_store(&pool.is_asleep[worker], true);
  syscall(SYS_futex, &pool.bell, FUTEX_WAIT_BITSET_PRIVATE, bell, NULL, NULL, bit_of(worker));
  atomic_store(&pool.is_asleep[worker], false);
  wake(atomic_exchange(&pool.bits_to_wake, 0), INT_MAX);
}

static void *work(void *own_flag) {
  const size_t worker = (size_t)((atomic_bool *)own_flag - pool.is_asleep);
  uint64_t served[STRAKE_CPU_POSTINGS] = {0};
  strake_cpu_mask mask;
  if (strake_cpu_affinity(&mask)) sched_setaffinity(0, sizeof mask.sets, mask.sets);
  strake_enter_default_float_mode();
  for (strake_cpu_wait idle = {0};;) {
    const uint32_t bell = atomic_load(&pool.bell);
    if (atomic_load(&pool.is_stopped)) return NULL;
    if (strake_cpu_serve(&pool.board, worker, served)) idle = (strake_cpu_wait){0};
    while (atomic_load(&pool.bell) == bell) {
      if (strake_cpu_spin(&idle)) continue;
      sleep_until_rung(worker, bell);
      idle = (strake_cpu_wait){0};
    }
  }
}

/* The application's signals go to its own threads. A fault that was blocked would bypass its
 * handler and kill the process. */
static bool start_worker(size_t worker) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (size_t i = 0; i < STRAKE_COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  const bool started =
      pthread_create(&pool.threads[worker], NULL, work, (void *)&pool.is_asleep[worker]) == 0;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  if (started) pthread_setname_np(pool.threads[worker], "strake");
  return started;
}

static bool survives_fork;
static void forget_workers(void) { memset(&pool, 0, sizeof pool); }
static void prepare_for_fork(void) {
  survives_fork = pthread_atfork(NULL, NULL, forget_workers) == 0;
}

/* Returns how many there are, which is fewer than `wanted` if the system refuses a thread. */
static size_t provide_workers(size_t wanted) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  size_t workers = atomic_load(&pool.workers);
  if (workers >= wanted) return workers;
  pthread_once(&once, prepare_for_fork);
  if (!survives_fork || atomic_exchange(&pool.is_resizing, true)) return workers;
  workers = atomic_load(&pool.workers);
  while (workers < wanted && start_worker(workers)) workers++;
  atomic_store(&pool.workers, workers);
  atomic_store(&pool.is_resizing, false);
  return workers;
}

void strake_cpu_pool_run(size_t threads, strake_cpu_task *task, void *context) {
  const size_t workers = provide_workers(threads - 1), helpers = strake_min(threads - 1, workers);
  size_t first;
  strake_cpu_posting *posting =
      helpers ? strake_cpu_post(&pool.board, task, context, helpers, workers, &first) : NULL;
  if (posting) ring_for(first, helpers);
  task(context, 0);
  if (posting) strake_cpu_withdraw(posting);
}

/* No worker may outlive a dlclose. A call in progress means that the process is exiting instead,
 * and exit must not wait for it. Later calls run on their own threads. */
__attribute__((destructor)) static void stop_workers(void) {
  if (!strake_cpu_board_is_empty(&pool.board) || atomic_exchange(&pool.is_resizing, true)) return;
  const size_t workers = atomic_exchange(&pool.workers, 0);
  atomic_store(&pool.is_stopped, true);
  atomic_fetch_add(&pool.bell, 1);
  if (workers) wake(UINT32_MAX, INT_MAX);
  for (size_t worker = 0; worker < workers; worker++) pthread_join(pool.threads[worker], NULL);
}
