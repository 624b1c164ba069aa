#include "exchange.h"

#include <string.h>

#include "try.h"

/* A node's left subtree is the ranks just below it, and its right one those just above. */
typedef struct node {
  MPI_Comm comm;
  strake_algebra *algebra;
  strake_message *message;
  int parent; /* each may be MPI_PROC_NULL */
  int left;
  int right;
  strake_status status; /* the first failure to combine */
} node;

static int middle(int first, int end) {
  return first < end ? first + (end - first) / 2 : MPI_PROC_NULL;
}

static node find_node(const strake_group *group, strake_algebra *algebra) {
  int first = 0, end = group->ranks, parent = MPI_PROC_NULL;
  while (middle(first, end) != group->rank) {
    parent = middle(first, end);
    if (group->rank < parent)
      end = parent;
    else
      first = parent + 1;
  }
  return (node){.comm = group->comm,
                .algebra = algebra,
                .parent = parent,
                .left = middle(first, group->rank),
                .right = middle(group->rank + 1, end)};
}

static strake_status send_blocks(node *self, int rank, strake_blocks *blocks) {
  if (rank == MPI_PROC_NULL) return STRAKE_OK;
  /* A rank that has failed combines nothing more, which keeps its message. */
  if (self->status == STRAKE_OK && !blocks->range.is_spoiled)
    self->status = strake_algebra_run(self->algebra);
  if (self->status != STRAKE_OK) strake_blocks_spoil(blocks);
  const size_t size = self->algebra->size;
  self->message->range = blocks->range;
  for (size_t i = 0; i < blocks->range.count; i++)
    memcpy(self->message->totals + i * size, strake_algebra_value(self->algebra, blocks->totals[i]),
           size);
  const size_t bytes = offsetof(strake_message, totals) + blocks->range.count * size;
  return CALL_MPI(MPI_Send, self->message, (int)bytes, MPI_BYTE, rank, 0, self->comm);
}

static strake_status receive_blocks(const node *self, int rank, strake_blocks *blocks) {
  blocks->range = (strake_range){0};
  if (rank == MPI_PROC_NULL) return STRAKE_OK;
  TRY(CALL_MPI(MPI_Recv, self->message, sizeof *self->message, MPI_BYTE, rank, 0, self->comm,
               MPI_STATUS_IGNORE));
  blocks->range = self->message->range;
  for (size_t i = 0; i < blocks->range.count; i++)
    blocks->totals[i] =
        strake_algebra_load(self->algebra, self->message->totals + i * self->algebra->size);
  return STRAKE_OK;
}

static strake_status sweep_up(node *self, strake_blocks *left, strake_exchange *exchange) {
  strake_blocks right;
  TRY(receive_blocks(self, self->left, left));
  TRY(receive_blocks(self, self->right, &right));
  exchange->subtree = *left;
  strake_blocks_append(self->algebra, &exchange->subtree, &exchange->own);
  strake_blocks_append(self->algebra, &exchange->subtree, &right);
  return send_blocks(self, self->parent, &exchange->subtree);
}

static strake_status sweep_down(node *self, const strake_blocks *left, strake_exchange *exchange) {
  TRY(receive_blocks(self, self->parent, &exchange->before));
  TRY(send_blocks(self, self->left, &exchange->before));
  strake_blocks_append(self->algebra, &exchange->before, left);
  if (self->right == MPI_PROC_NULL) return STRAKE_OK;
  strake_blocks through = exchange->before;
  strake_blocks_append(self->algebra, &through, &exchange->own);
  return send_blocks(self, self->right, &through);
}

strake_status strake_exchange_blocks(const strake_group *group, strake_algebra *algebra,
                                     bool goes_down, strake_exchange *exchange) {
  node self = find_node(group, algebra);
  self.message = exchange->message;
  if (exchange->own.range.is_spoiled) self.status = STRAKE_ERROR_DEVICE;
  strake_blocks left;
  TRY(sweep_up(&self, &left, exchange));
  if (goes_down) TRY(sweep_down(&self, &left, exchange));
  return exchange->own.range.is_spoiled ? STRAKE_OK : self.status;
}
