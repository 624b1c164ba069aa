/* Cuts a pass into tiles, and runs it alone, in shares or by tickets. */
#ifndef STRAKE_CPU_TILES_SCHEDULE_H
#define STRAKE_CPU_TILES_SCHEDULE_H

#include "backend/cpu/plan.h"
#include "backend/cpu/tiles/pass.h"

/* Sets the tile's length and how the threads divide the pass's items, of `item` bytes each. The
 * plan is changed to match, and the pass's start moves back to a tile's. */
void strake_tile_pass_fit(strake_tile_pass *pass, strake_cpu_plan *plan, size_t item);

/* The memory that it needs: a multiple of any alignment. */
size_t strake_tile_pass_bytes(const strake_tile_pass *pass);

/* Takes `stack` from the initial value to the total, and sets its memory to a part of `memory`.
 * `initial` may be NULL. The calling thread has yet to end its streaming. */
void strake_tile_pass_run(const strake_tile_pass *pass, strake_prefix_stack *stack,
                          const void *initial, char *memory);

#endif
