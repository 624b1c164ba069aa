/* The tiles of long segments, and the passes that they need.
 *   WAYS        the runs that a pass merges into one
 *   BY_OFFSETS  else by rows */
constexpr unsigned WAY_BITS = WAYS == 8 ? 3 : WAYS / 2;

DEVICE uint64_t count_items(const Job &job) {
  return job.limit.bytes ? limited(job.n, job.limit) : job.n;
}

DEVICE uint32_t passes_for(const Job &job, Index length) {
  const uint32_t last_tile = length ? (length - 1) / job.tile_items : 0;
  return (32 - __clz(last_tile) + WAY_BITS - 1) / WAY_BITS;
}

DEVICE uint32_t count_long_tiles(const Job &job) {
  return BY_OFFSETS ? (uint32_t)job.control->long_tiles : job.long_tiles;
}

/* 0 if no segment needs this pass. */
DEVICE uint32_t count_tiles_of_pass(const Job &job) {
  if (BY_OFFSETS &&
      (job.control->has_wrong_offsets || job.pass >= passes_for(job, job.control->longest)))
    return 0;
  return count_long_tiles(job);
}

struct LongTile {
  Index start, length; /* of the segment */
  Index position;      /* of the tile in it */
  uint32_t count;      /* 0 past the end of a short last row, or past a limit */

  DEVICE LongTile(const Job &job, uint32_t tile) {
    if constexpr (BY_OFFSETS) {
      const strake_long_tile listed = job.long_list[tile];
      start = listed.start;
      length = listed.length;
      position = listed.number * job.tile_items;
    } else {
      start = tile / job.row_tiles * job.row_length;
      length = least<uint64_t>(job.row_length, count_items(job) - start);
      position = (Index)(tile % job.row_tiles) * job.tile_items;
    }
    count = position < length ? least<Index>(length - position, job.tile_items) : 0;
  }
};
