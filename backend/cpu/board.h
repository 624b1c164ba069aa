/* Where callers post tasks and the pool's workers find them. It has no locks, and a caller never
 * waits for a worker that has not joined its task. */
#ifndef STRAKE_CPU_BOARD_H
#define STRAKE_CPU_BOARD_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "backend/cpu/pool.h"

enum { STRAKE_CPU_POSTINGS = 8 };

typedef struct strake_cpu_posting {
  alignas(STRAKE_CPU_APART) _Atomic uint64_t state;
  strake_cpu_task *task;
  void *context;
  atomic_bool is_taken;
  uint64_t serial;
} strake_cpu_posting;

/* Zero-initialise. */
typedef struct strake_cpu_board {
  strake_cpu_posting postings[STRAKE_CPU_POSTINGS];
} strake_cpu_board;

/* Invites `helpers` of the `workers`, starting at worker *first. NULL if the board is full. */
strake_cpu_posting *strake_cpu_post(strake_cpu_board *board, strake_cpu_task *task, void *context,
                                    size_t helpers, size_t workers, size_t *first);

/* Lets no more workers join, and waits for those that did. */
void strake_cpu_withdraw(strake_cpu_posting *posting);

/* Runs each task that invites `worker` and is not yet in `served`. False if there was none. */
bool strake_cpu_serve(strake_cpu_board *board, size_t worker, uint64_t served[STRAKE_CPU_POSTINGS]);

bool strake_cpu_board_is_empty(strake_cpu_board *board);

#endif
