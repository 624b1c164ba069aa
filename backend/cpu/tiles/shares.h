/* Each thread takes the same run of tiles in every call, and so finds it in its own cache. */
#ifndef STRAKE_CPU_TILES_SHARES_H
#define STRAKE_CPU_TILES_SHARES_H

#include "backend/cpu/tiles/pass.h"

size_t strake_shares_bytes(const strake_tile_pass *pass);

/* Takes `stack` from the pass's start to its end. */
void strake_run_in_shares(const strake_tile_pass *pass, strake_prefix_stack *stack, char *memory);

#endif
