/* Each thread takes the next tile that is free, which evens out their speeds. */
#ifndef STRAKE_CPU_TILES_TICKETS_H
#define STRAKE_CPU_TILES_TICKETS_H

#include "backend/cpu/tiles/pass.h"

size_t strake_tickets_bytes(const strake_tile_pass *pass);

/* Takes `stack` from the pass's start to its end. */
void strake_run_by_tickets(const strake_tile_pass *pass, strake_prefix_stack *stack, char *memory);

#endif
