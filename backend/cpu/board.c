#include "backend/cpu/board.h"

#include "backend/cpu/waiting.h"

/* A posting's state, from the low end: the number of workers inside, then the invitation, which is
 * a count of helpers, the first of them and a serial number. Only the caller writes the invitation,
 * and withdraws it by making it 0. */
enum { FIELD_BITS = 12, FIELD = (1 << FIELD_BITS) - 1 };
enum { HELPERS_AT = FIELD_BITS, FIRST_AT = 2 * FIELD_BITS, SERIAL_AT = 3 * FIELD_BITS };
_Static_assert((int)STRAKE_CPU_MAX_THREADS <= FIELD, "a field must hold any number of threads");

static uint64_t invitation_in(uint64_t state) { return state & ~(uint64_t)FIELD; }

/* 0 if the worker is not invited. */
static size_t member_number(uint64_t state, size_t worker) {
  const size_t place = worker - (state >> FIRST_AT & FIELD);
  return place < (state >> HELPERS_AT & FIELD) ? place + 1 : 0;
}

strake_cpu_posting *strake_cpu_post(strake_cpu_board *board, strake_cpu_task *task, void *context,
                                    size_t helpers, size_t workers, size_t *first) {
  for (size_t i = 0; i < STRAKE_CPU_POSTINGS; i++) {
    strake_cpu_posting *posting = &board->postings[i];
    if (atomic_exchange(&posting->is_taken, true)) continue;
    /* A lone caller always gets the same workers, and so their warm caches. */
    *first = i * helpers % (workers - helpers + 1);
    posting->task = task;
    posting->context = context;
    atomic_fetch_or(&posting->state, ++posting->serial << SERIAL_AT | (uint64_t)*first << FIRST_AT |
                                         (uint64_t)helpers << HELPERS_AT);
    return posting;
  }
  return NULL;
}

void strake_cpu_withdraw(strake_cpu_posting *posting) {
  atomic_fetch_and(&posting->state, FIELD);
  for (strake_cpu_wait wait = {0}; atomic_load(&posting->state);) strake_cpu_pause(&wait);
  atomic_store_explicit(&posting->is_taken, false, memory_order_release);
}

bool strake_cpu_serve(strake_cpu_board *board, size_t worker,
                      uint64_t served[STRAKE_CPU_POSTINGS]) {
  bool was_invited = false;
  for (size_t i = 0; i < STRAKE_CPU_POSTINGS; i++) {
    strake_cpu_posting *posting = &board->postings[i];
    const uint64_t glimpse = atomic_load(&posting->state);
    if (!member_number(glimpse, worker) || invitation_in(glimpse) == served[i]) continue;
    was_invited = true;
    /* The invitation may have changed since, but the task cannot while a worker is inside. */
    served[i] = invitation_in(atomic_fetch_add(&posting->state, 1));
    const size_t member = member_number(served[i], worker);
    if (member) posting->task(posting->context, member);
    atomic_fetch_sub(&posting->state, 1);
  }
  return was_invited;
}

bool strake_cpu_board_is_empty(strake_cpu_board *board) {
  for (size_t i = 0; i < STRAKE_CPU_POSTINGS; i++)
    if (atomic_load(&board->postings[i].is_taken)) return false;
  return true;
}
