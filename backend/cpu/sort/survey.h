/* Passes of a team over a whole range. */
#ifndef STRAKE_CPU_SORT_SURVEY_H
#define STRAKE_CPU_SORT_SURVEY_H

#include "backend/cpu/sort/sorter.h"

/* Stops soon after it finds a descent. */
bool strake_team_finds_sorted(const strake_sorter *sorter, strake_sort_team team, const char *keys,
                              size_t count);

/* The least and greatest ranks, with a shift of 0. */
strake_rank_window strake_team_finds_bounds(const strake_sorter *sorter, strake_sort_team team,
                                            const char *keys, size_t count);

#endif
