#include "exchange.h"

#include "try.h"

/* A node's left subtree is the ranks just below it, and its right one those just above. */
typedef struct node {
  MPI_Comm comm;
  const strake_algebra *algebra;
  int parent; /* each may be MPI_PROC_NULL, which sends and receives nothing */
  int left;
  int right;
  strake_status status; /* the first failure to combine */
} node;

static int middle(int first, int end) {
  return first < end ? first + (end - first) / 2 : MPI_PROC_NULL;
}

static node find_node(const strake_group *group, const strake_algebra *algebra) {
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

static strake_status send_blocks(const node *self, int rank, const strake_blocks *blocks) {
  const size_t bytes = offsetof(strake_blocks, totals) + blocks->count * self->algebra->size;
  return CALL_MPI(MPI_Send, blocks, (int)bytes, MPI_BYTE, rank, 0, self->comm);
}

static strake_status receive_blocks(const node *self, int rank, strake_blocks *blocks) {
  strake_blocks_clear(blocks);
  return CALL_MPI(MPI_Recv, blocks, sizeof *blocks, MPI_BYTE, rank, 0, self->comm,
                  MPI_STATUS_IGNORE);
}

static void append(node *self, strake_blocks *blocks, const strake_blocks *next) {
  if (self->status == STRAKE_OK)
    self->status = strake_blocks_append(self->algebra, blocks, next);
  else
    blocks->is_spoiled = true;
}

static strake_status sweep_up(node *self, strake_exchange *exchange) {
  TRY(receive_blocks(self, self->left, &exchange->left));
  TRY(receive_blocks(self, self->right, &exchange->right));
  strake_blocks_clear(&exchange->subtree);
  append(self, &exchange->subtree, &exchange->left);
  append(self, &exchange->subtree, &exchange->own);
  append(self, &exchange->subtree, &exchange->right);
  return send_blocks(self, self->parent, &exchange->subtree);
}

static strake_status sweep_down(node *self, strake_exchange *exchange) {
  TRY(receive_blocks(self, self->parent, &exchange->before));
  TRY(send_blocks(self, self->left, &exchange->before));
  append(self, &exchange->before, &exchange->left);
  if (self->right == MPI_PROC_NULL) return STRAKE_OK;
  strake_blocks_clear(&exchange->right);
  append(self, &exchange->right, &exchange->before);
  append(self, &exchange->right, &exchange->own);
  return send_blocks(self, self->right, &exchange->right);
}

strake_status strake_exchange_blocks(const strake_group *group, const strake_algebra *algebra,
                                     strake_exchange *exchange) {
  node self = find_node(group, algebra);
  /* A rank that has already failed combines nothing more, which keeps its message. */
  if (exchange->own.is_spoiled) self.status = STRAKE_ERROR_DEVICE;
  TRY(sweep_up(&self, exchange));
  TRY(sweep_down(&self, exchange));
  return self.status;
}
