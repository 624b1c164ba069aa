/* A scan by key keeps the order of its whole array, so a segment that is an aligned block of that
 * array ends in the block's balanced tree. The part is cut into aligned rows of about the square
 * root of its length. The rows' totals, and the items before and after the rows, go into a small
 * array where each block is aligned as in the whole one. One scan of that gives all the totals. */
#include "totals.h"

#include "traits.h"
#include "try.h"

/* Up to this many blocks, a reduction of each takes no more calls. */
enum { FEW_BLOCKS = 4, SHORTEST_ROW = 32, LONGEST_WITHOUT_ROWS = 512 };
enum { HEAD, ROWS, TAIL, SPANS };

/* A range of items or of rows, and where it starts in the small array. */
typedef struct span {
  uint64_t first, end;
  size_t at;
} span;

typedef struct layout {
  uint64_t row_length; /* 0: each block is reduced alone */
  span spans[SPANS];
  size_t items; /* in the small array */
  size_t blocks;
  size_t total_at[STRAKE_MAX_BLOCKS];
} layout;

static uint64_t next_block(const strake_part *part, uint64_t position, uint64_t end) {
  return part->takes_any_order ? end - position : strake_block_length(position, end);
}

static void place_span(layout *self, span *each) {
  each->at = self->items;
  if (each->first == each->end) return;
  const uint64_t longest = strake_block_length(0, each->end - each->first);
  each->at += (each->first - each->at) & (longest - 1);
  self->items = each->at;
  for (uint64_t position = each->first, length; position < each->end; position += length) {
    length = strake_block_length(position, each->end);
    self->items += length;
    self->total_at[self->blocks++] = self->items - 1;
  }
}

static layout lay_out(const strake_part *part, uint64_t end) {
  layout self = {0};
  for (uint64_t position = part->first; position < end; self.blocks++) {
    self.total_at[self.blocks] = self.items++;
    position += next_block(part, position, end);
  }
  if (self.blocks <= FEW_BLOCKS || !strake_takes_batches(part->policy)) return self;

  const uint64_t n = end - part->first;
  uint64_t row = SHORTEST_ROW;
  while (row < n / row / 4) row *= 4; /* each short length needs a kernel of its own on a GPU */
  self = (layout){.row_length = row, .spans = {{part->first, end, 0}}};
  if (n > LONGEST_WITHOUT_ROWS) {
    self.spans[ROWS] = (span){(part->first + row - 1) / row, end / row, 0};
    self.spans[HEAD].end = self.spans[ROWS].first * row;
    self.spans[TAIL] = (span){self.spans[ROWS].end * row, end, 0};
  }
  for (size_t i = 0; i < SPANS; i++) place_span(&self, &self.spans[i]);
  return self;
}

/* Each item in a gap is a segment of its own, so the operator never sees it. */
static void write_keys(const layout *self, char *keys) {
  size_t at = 0, block = 0;
  char key = 0;
  for (const span *each = self->spans; each < self->spans + SPANS; each++) {
    while (at < each->at) keys[at++] = key ^= 1;
    for (; at < each->at + (each->end - each->first); at = self->total_at[block++] + 1)
      memset(keys + at, key ^= 1, self->total_at[block] + 1 - at);
  }
}

static strake_status scan_spans(const strake_part *part, const layout *self, char *items,
                                const char *keys) {
  const span *head = &self->spans[HEAD], *rows = &self->spans[ROWS], *tail = &self->spans[TAIL];
  const uint64_t row = self->row_length;
  TRY(strake_part_map(part, head->first, head->end - head->first, items + head->at * part->size));
  TRY(strake_part_reduce(part, rows->first * row, (rows->end - rows->first) * row, row,
                         items + rows->at * part->size));
  TRY(strake_part_map(part, tail->first, tail->end - tail->first, items + tail->at * part->size));
  const strake_view array = strake_array(part->scan.accumulator, items);
  return strake_scan(part->policy, &(strake_scan_args){.n = self->items,
                                                       .source = part->scan.source,
                                                       .op = part->scan.op,
                                                       .in = {array},
                                                       .out = array,
                                                       .keys = strake_array(STRAKE_U8, keys)});
}

static strake_status reduce_blocks(const strake_part *part, uint64_t end, char *totals) {
  for (uint64_t position = part->first, length; position < end; position += length) {
    length = next_block(part, position, end);
    TRY(strake_part_reduce(part, position, length, 0, totals));
    totals += part->size;
  }
  return STRAKE_OK;
}

strake_status strake_find_totals(const strake_part *part, bool with_tail, strake_scratch *scratch,
                                 strake_algebra *algebra, strake_blocks *own, bool *is_warm_up) {
  uint64_t end = with_tail ? part->end : part->first;
  while (strake_part_full_block(part, end)) end += strake_part_full_block(part, end);
  const layout self = lay_out(part, end);

  /* A mark goes up with the keys and comes down with the items, unless a warm-up copies neither. */
  const size_t mark_at = self.items * part->size, key_count = self.row_length ? self.items : 0;
  char *host, *copy;
  TRY(strake_scratch_take_host(scratch, mark_at + 1 + key_count, 1, &host));
  TRY(strake_scratch_take(scratch, mark_at + 1 + key_count, 1, &copy));
  host[mark_at] = 1;
  if (key_count) write_keys(&self, host + mark_at + 1);
  TRY(strake_copy(part->policy, copy + mark_at, host + mark_at, 1 + key_count));
  host[mark_at] = 0;
  TRY(key_count ? scan_spans(part, &self, copy, copy + mark_at + 1)
                : reduce_blocks(part, end, copy));
  TRY(strake_copy(part->policy, host, copy, mark_at + 1));
  *is_warm_up = !host[mark_at];

  own->range = (strake_range){.first = part->first, .end = end};
  for (; own->range.count < self.blocks && !*is_warm_up; own->range.count++)
    own->totals[own->range.count] =
        strake_algebra_load(algebra, host + self.total_at[own->range.count] * part->size);
  return STRAKE_OK;
}
