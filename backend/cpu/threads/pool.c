#include "backend/cpu/threads/pool.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "backend/cpu/threads/board.h"
#include "backend/cpu/threads/waiting.h"
#include "policy/arithmetic.h"
#include "policy/cores.h"
#include "policy/float_mode.h"
#include "policy/thread.h"

enum { LEAST_STACK = 1 << 20 };

/* From <linux/futex.h>, which musl does not come with. */
enum { FUTEX_WAIT_BITSET_PRIVATE = 128 | 9, FUTEX_WAKE_BITSET_PRIVATE = 128 | 10 };

static strake_cpu_board board;

static struct {
  alignas(
      STRAKE_CPU_APART) _Atomic uint32_t bell; /* changes when the board has news for a sleeper */
  alignas(STRAKE_CPU_APART) atomic_size_t workers;
  atomic_bool is_resizing;
  atomic_bool is_stopped;
  strake_cpu_mask own_cores; /* the job's, when the first worker started */
  _Atomic uint32_t bits_to_wake;
  atomic_bool is_asleep[STRAKE_CPU_MAX_THREADS];
  pthread_t threads[STRAKE_CPU_MAX_THREADS];
} pool;

/* For the tasks that this thread posts, and for a worker where it now is. NULL is the pool's own.
 */
static _Thread_local const strake_cpu_mask *wanted_cores, *present_cores;
static atomic_bool is_ever_confined;

/* A futex can wake just those sleepers whose bit is in a mask. */
static uint32_t bit_of(size_t worker) { return (uint32_t)1 << worker % 32; }

static void wake(uint32_t bits, int most) {
  if (bits) syscall(SYS_futex, &pool.bell, FUTEX_WAKE_BITSET_PRIVATE, most, NULL, NULL, bits);
}

/* Each wake costs microseconds, so the caller wakes one worker and that one wakes the rest. */
static void ring_for(const strake_cpu_posting *posting) {
  uint32_t bits = 0;
  for (size_t worker = posting->first; worker < posting->first + posting->helpers; worker++)
    if (atomic_load(&pool.is_asleep[worker])) bits |= bit_of(worker);
  if (!bits) return;
  atomic_fetch_add(&pool.bell, 1);
  atomic_fetch_or(&pool.bits_to_wake, bits);
  wake(bits, 1);
}

/* A caller posts and then looks for sleepers, and this does the reverse, so one sees the other. */
static void sleep_until_rung(const strake_cpu_worker *worker) {
  const uint32_t bell = atomic_load(&pool.bell), bit = bit_of(worker->number);
  atomic_store(&pool.is_asleep[worker->number], true);
  if (!strake_cpu_is_invited(&board, worker) && !atomic_load(&pool.is_stopped))
    syscall(SYS_futex, &pool.bell, FUTEX_WAIT_BITSET_PRIVATE, bell, NULL, NULL, bit);
  atomic_store(&pool.is_asleep[worker->number], false);
  wake(atomic_exchange(&pool.bits_to_wake, 0), INT_MAX);
}

static void move_to(const strake_cpu_mask *cores) {
  sched_setaffinity(0, sizeof cores->sets, cores->sets);
}

static void *work(void *own_flag) {
  strake_cpu_worker worker = {.number = (size_t)((atomic_bool *)own_flag - pool.is_asleep)};
  move_to(&pool.own_cores);
  strake_enter_default_float_mode();
  for (strake_cpu_wait idle = {0}; !atomic_load(&pool.is_stopped);) {
    if (!strake_cpu_serve(&board, &worker)) {
      if (strake_cpu_spin(&idle)) continue;
      sleep_until_rung(&worker);
    }
    idle = (strake_cpu_wait){0};
  }
  return NULL;
}

/* musl's default stack is too small. */
static bool start_worker(size_t worker) {
  pthread_attr_t attributes;
  size_t stack = 0;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &stack);
  pthread_attr_setstacksize(&attributes, strake_max(stack, LEAST_STACK));
  const bool started = strake_create_thread(&pool.threads[worker], &attributes, work,
                                            (void *)&pool.is_asleep[worker]);
  pthread_attr_destroy(&attributes);
  if (started) pthread_setname_np(pool.threads[worker], "strake");
  return started;
}

static bool survives_fork;
static void forget_workers(void) {
  strake_cpu_clear_board(&board, atomic_load(&pool.workers));
  memset(&pool, 0, sizeof pool);
}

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
  if (!workers) strake_cpu_affinity(&pool.own_cores);
  if (wanted >= strake_cpu_cores()) strake_cpu_wait_briefly();
  while (workers < wanted && start_worker(workers)) workers++;
  atomic_store(&pool.workers, workers);
  atomic_store(&pool.is_resizing, false);
  return workers;
}

void strake_cpu_pool_confine(const strake_cpu_mask *cores) {
  if (cores) atomic_store_explicit(&is_ever_confined, true, memory_order_relaxed);
  if (atomic_load_explicit(&is_ever_confined, memory_order_relaxed)) wanted_cores = cores;
}

typedef struct confined_task {
  strake_cpu_task *task;
  void *context;
  const strake_cpu_mask *cores;
} confined_task;

static void run_confined(void *context, size_t member) {
  const confined_task *self = context;
  if (member && self->cores != present_cores) {
    move_to(self->cores ? self->cores : &pool.own_cores);
    wanted_cores = present_cores = self->cores;
  }
  self->task(self->context, member);
}

void strake_cpu_pool_run(size_t threads, strake_cpu_task *task, void *context) {
  confined_task confined;
  if (atomic_load_explicit(&is_ever_confined, memory_order_relaxed)) {
    confined = (confined_task){task, context, wanted_cores};
    task = run_confined;
    context = &confined;
  }
  const size_t workers = provide_workers(threads - 1), helpers = strake_min(threads - 1, workers);
  strake_cpu_posting *posting =
      helpers ? strake_cpu_post(&board, task, context, helpers, workers) : NULL;
  if (posting) ring_for(posting);
  task(context, 0);
  if (posting) strake_cpu_withdraw(&board, posting);
}

/* No worker may outlive a dlclose. A call in progress means that the process is exiting instead,
 * and exit must not wait for it. Later calls run on their own threads. */
__attribute__((destructor)) static void stop_workers(void) {
  if (!strake_cpu_board_is_empty(&board) || atomic_exchange(&pool.is_resizing, true)) return;
  const size_t workers = atomic_exchange(&pool.workers, 0);
  atomic_store(&pool.is_stopped, true);
  atomic_fetch_add(&pool.bell, 1);
  if (workers) wake(UINT32_MAX, INT_MAX);
  for (size_t worker = 0; worker < workers; worker++) pthread_join(pool.threads[worker], NULL);
}
