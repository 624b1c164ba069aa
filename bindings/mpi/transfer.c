#include "transfer.h"

#include <limits.h>

#include "try.h"

strake_status strake_transfer_prepare(strake_transfer *transfer, strake_share *share) {
  strake_scratch *scratch = &share->scratch;
  const size_t entries = 2 * (size_t)share->group->ranks;
  TRY(strake_scratch_take_host(scratch, entries, sizeof(uint64_t), &transfer->counts));
  TRY(strake_scratch_take_host(scratch, 2 * entries, sizeof(int), &transfer->small_counts));
  transfer->places = transfer->small_counts + entries;
  return strake_scratch_take_host(scratch, entries, sizeof(MPI_Datatype), &transfer->pieces);
}

/* Counts are in items, so they fit an int well past 2^31 bytes. */
static strake_status send_by_counts(const strake_transfer *self, const strake_share *share,
                                    size_t column, MPI_Datatype item) {
  const int ranks = share->group->ranks;
  for (int i = 0; i < 2 * ranks; i++) {
    self->small_counts[i] = (int)self->counts[i];
    self->places[i] = i % ranks ? self->places[i - 1] + self->small_counts[i - 1] : 0;
  }
  return CALL_MPI(MPI_Alltoallv, share->outgoing[column], self->small_counts, self->places, item,
                  share->incoming[column], self->small_counts + ranks, self->places + ranks, item,
                  share->group->comm);
}

/* A type for `bytes` bytes that start `offset` bytes into a buffer. */
static strake_status describe_piece(uint64_t offset, uint64_t bytes, MPI_Datatype *piece) {
  enum { CHUNK_BYTES = 1 << 30 };
  const uint64_t rest = bytes % CHUNK_BYTES;
  MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_BYTE};
  const int lengths[] = {(int)(bytes / CHUNK_BYTES), (int)rest};
  const MPI_Aint offsets[] = {(MPI_Aint)offset, (MPI_Aint)(offset + bytes - rest)};
  TRY(CALL_MPI(MPI_Type_contiguous, CHUNK_BYTES, MPI_BYTE, &parts[0]));
  const strake_status status = CALL_MPI(MPI_Type_create_struct, 2, lengths, offsets, parts, piece);
  MPI_Type_free(&parts[0]);
  return status == STRAKE_OK ? CALL_MPI(MPI_Type_commit, piece) : status;
}

/* Past 2^31 items, each piece is one item of a type of its own. */
static strake_status send_by_types(const strake_transfer *self, const strake_share *share,
                                   size_t column, size_t size) {
  const int ranks = share->group->ranks;
  strake_status status = STRAKE_OK;
  uint64_t offset = 0;
  for (int i = 0; i < 2 * ranks; offset += self->counts[i++] * size) {
    if (i == ranks) offset = 0;
    self->pieces[i] = MPI_BYTE;
    self->places[i] = 0;
    self->small_counts[i] = self->counts[i] != 0;
    if (self->counts[i] && status == STRAKE_OK)
      status = describe_piece(offset, self->counts[i] * size, &self->pieces[i]);
  }
  if (status == STRAKE_OK)
    status = CALL_MPI(MPI_Alltoallw, share->outgoing[column], self->small_counts, self->places,
                      self->pieces, share->incoming[column], self->small_counts + ranks,
                      self->places + ranks, self->pieces + ranks, share->group->comm);
  for (int i = 0; i < 2 * ranks; i++)
    if (self->pieces[i] != MPI_BYTE) MPI_Type_free(&self->pieces[i]);
  return status;
}

static strake_status send_column(const strake_transfer *self, const strake_share *share,
                                 size_t column, uint64_t longest) {
  const size_t size = strake_type_size(share->types[column]);
  if (longest > INT_MAX) return send_by_types(self, share, column, size);
  MPI_Datatype item;
  TRY(CALL_MPI(MPI_Type_contiguous, (int)size, MPI_BYTE, &item));
  strake_status status = CALL_MPI(MPI_Type_commit, &item);
  if (status == STRAKE_OK) status = send_by_counts(self, share, column, item);
  MPI_Type_free(&item);
  return status;
}

strake_status strake_transfer_items(const strake_transfer *transfer, const strake_share *share,
                                    uint64_t longest) {
  const strake_group *group = share->group;
  for (int rank = 0; rank < group->ranks; rank++)
    transfer->counts[rank] = share->windows[rank + 1].first - share->windows[rank].first;
  TRY(CALL_MPI(MPI_Alltoall, transfer->counts, 1, MPI_UINT64_T, transfer->counts + group->ranks, 1,
               MPI_UINT64_T, group->comm));
  for (size_t j = 0; j < STRAKE_COLUMNS && share->types[j]; j++)
    TRY(send_column(transfer, share, j, longest));
  return STRAKE_OK;
}
