/* Where callers post tasks and the pool's workers find them. It has no locks, and a caller never
 * waits for a worker that has not joined its task.
 *
 * A posting's line is written by its caller alone, and each worker writes only a line of its own.
 * So the workers' cache misses all overlap, where a shared counter would take them in turn. */
#ifndef STRAKE_CPU_BOARD_H
#define STRAKE_CPU_BOARD_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "backend/cpu/threads/task.h"

enum { STRAKE_CPU_POSTINGS = 8 };

typedef struct strake_cpu_posting {
  alignas(STRAKE_CPU_APART) _Atomic uint64_t invitation; /* 0 once it is withdrawn */
  strake_cpu_task *task;
  void *context;
  /* Workers never read these. */
  alignas(STRAKE_CPU_APART) atomic_bool is_taken;
  uint64_t serial;
  size_t first; /* the workers that are invited */
  size_t helpers;
} strake_cpu_posting;

typedef struct strake_cpu_seat {
  alignas(STRAKE_CPU_APART) const strake_cpu_posting *_Atomic joined;
} strake_cpu_seat;

/* Zero-initialise. */
typedef struct strake_cpu_board {
  strake_cpu_posting postings[STRAKE_CPU_POSTINGS];
  strake_cpu_seat seats[STRAKE_CPU_MAX_THREADS]; /* one for each worker */
} strake_cpu_board;

/* Invites `helpers` of the `workers`. NULL if the board is full. */
strake_cpu_posting *strake_cpu_post(strake_cpu_board *board, strake_cpu_task *task, void *context,
                                    size_t helpers, size_t workers);

/* Lets no more workers join, and waits for those that did. */
void strake_cpu_withdraw(strake_cpu_board *board, strake_cpu_posting *posting);

/* The invitations that a worker has answered. Zero-initialise. */
typedef struct strake_cpu_worker {
  size_t number;
  uint64_t served[STRAKE_CPU_POSTINGS];
} strake_cpu_worker;

bool strake_cpu_is_invited(strake_cpu_board *board, const strake_cpu_worker *worker);

/* Runs each task that invites the worker. False if there was none. */
bool strake_cpu_serve(strake_cpu_board *board, strake_cpu_worker *worker);

bool strake_cpu_board_is_empty(strake_cpu_board *board);

/* For a forked child, in which none of the `workers` or other callers exist. */
void strake_cpu_clear_board(strake_cpu_board *board, size_t workers);

#endif
