#include "backend/cpu/threads/board.h"

#include <string.h>

#include "backend/cpu/threads/waiting.h"

/* An invitation, from the low end: a count of helpers, the first of them, and a serial number. */
enum { FIELD_BITS = 12, FIELD = (1 << FIELD_BITS) - 1 };
enum { FIRST_AT = FIELD_BITS, SERIAL_AT = 2 * FIELD_BITS };
_Static_assert((int)STRAKE_CPU_MAX_THREADS <= FIELD, "a field must hold any number of threads");

/* 0 if the worker is not invited to posting i, or has answered already. */
static size_t member_number(const strake_cpu_worker *worker, size_t i, uint64_t invitation) {
  const size_t place = worker->number - (invitation >> FIRST_AT & FIELD);
  return place < (invitation & FIELD) && invitation != worker->served[i] ? place + 1 : 0;
}

strake_cpu_posting *strake_cpu_post(strake_cpu_board *board, strake_cpu_task *task, void *context,
                                    size_t helpers, size_t workers) {
  for (size_t i = 0; i < STRAKE_CPU_POSTINGS; i++) {
    strake_cpu_posting *posting = &board->postings[i];
    if (atomic_exchange(&posting->is_taken, true)) continue;
    /* A lone caller always gets the same workers, and so their warm caches. */
    posting->first = i * helpers % (workers - helpers + 1);
    posting->helpers = helpers;
    const uint64_t invitation =
        ++posting->serial << SERIAL_AT | (uint64_t)posting->first << FIRST_AT | helpers;
    posting->task = task;
    posting->context = context;
    atomic_store(&posting->invitation, invitation);
    return posting;
  }
  return NULL;
}

/* A worker takes its seat and then reads the invitation, and this does the reverse. So either the
 * worker finds it withdrawn, or this finds the worker. */
void strake_cpu_withdraw(strake_cpu_board *board, strake_cpu_posting *posting) {
  const strake_cpu_seat *seats = board->seats + posting->first;
  for (size_t k = 0; k < posting->helpers; k++) __builtin_prefetch(&seats[k]);
  atomic_store(&posting->invitation, 0);
  strake_cpu_wait wait = {0};
  for (size_t k = 0; k < posting->helpers; k++) {
    while (atomic_load(&seats[k].joined) == posting) {
      strake_cpu_pause(&wait);
      /* Fetches the seats that are left meanwhile, so that they cost no miss each afterwards. */
      for (size_t later = k + 1; later < posting->helpers; later++)
        __builtin_prefetch(&seats[later]);
    }
  }
  atomic_store_explicit(&posting->is_taken, false, memory_order_release);
}

bool strake_cpu_is_invited(strake_cpu_board *board, const strake_cpu_worker *worker) {
  for (size_t i = 0; i < STRAKE_CPU_POSTINGS; i++)
    if (member_number(worker, i, atomic_load(&board->postings[i].invitation))) return true;
  return false;
}

bool strake_cpu_serve(strake_cpu_board *board, strake_cpu_worker *worker) {
  strake_cpu_seat *seat = &board->seats[worker->number];
  bool was_invited = false;
  for (size_t i = 0; i < STRAKE_CPU_POSTINGS; i++) {
    strake_cpu_posting *posting = &board->postings[i];
    const uint64_t invitation = atomic_load(&posting->invitation);
    const size_t member = member_number(worker, i, invitation);
    if (!member) continue;
    was_invited = true;
    worker->served[i] = invitation;
    atomic_store(&seat->joined, posting);
    if (atomic_load(&posting->invitation) == invitation) posting->task(posting->context, member);
    atomic_store_explicit(&seat->joined, NULL, memory_order_release);
  }
  return was_invited;
}

bool strake_cpu_board_is_empty(strake_cpu_board *board) {
  for (size_t i = 0; i < STRAKE_CPU_POSTINGS; i++)
    if (atomic_load(&board->postings[i].is_taken)) return false;
  return true;
}

void strake_cpu_clear_board(strake_cpu_board *board, size_t workers) {
  memset(board->postings, 0, sizeof board->postings);
  memset(board->seats, 0, workers * sizeof *board->seats);
}
