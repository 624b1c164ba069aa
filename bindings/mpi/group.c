#include "group.h"

#include <pthread.h>
#include <stdio.h>

#include "try.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static int duplicate_key = MPI_KEYVAL_INVALID;

strake_status strake_mpi_status(int code, const char *function) {
  if (code == MPI_SUCCESS) return STRAKE_OK;
  char meaning[MPI_MAX_ERROR_STRING] = "";
  int length;
  MPI_Error_string(code, meaning, &length);
  return FAIL(STRAKE_ERROR_DEVICE, "comm: %s failed: %s", function, meaning);
}

/* The attribute is the duplicate's integer handle, so keeping it needs no memory. */
static MPI_Comm from_attribute(void *attribute) {
  return MPI_Comm_f2c((MPI_Fint)(intptr_t)attribute);
}

static int free_duplicate(MPI_Comm comm, int key, void *attribute, void *context) {
  (void)comm;
  (void)key;
  (void)context;
  MPI_Comm duplicate = from_attribute(attribute);
  return MPI_Comm_free(&duplicate);
}

static void create_key(void) {
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_duplicate, &duplicate_key, NULL);
}

static strake_status find_duplicate(MPI_Comm comm, MPI_Comm *duplicate) {
  pthread_once(&once, create_key);
  void *attribute;
  int found;
  TRY(CALL_MPI(MPI_Comm_get_attr, comm, duplicate_key, &attribute, &found));
  if (found) {
    *duplicate = from_attribute(attribute);
    return STRAKE_OK;
  }
  TRY(CALL_MPI(MPI_Comm_dup, comm, duplicate));
  attribute = (void *)(intptr_t)MPI_Comm_c2f(*duplicate);
  return CALL_MPI(MPI_Comm_set_attr, comm, duplicate_key, attribute);
}

strake_status strake_group_join(MPI_Comm comm, strake_group *group) {
  int has_started, has_ended, is_intercommunicator;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  if (!has_started || has_ended) return FAIL(STRAKE_ERROR_INVALID, "comm: MPI is not running");
  if (comm == MPI_COMM_NULL) return FAIL(STRAKE_ERROR_INVALID, "comm is MPI_COMM_NULL");
  TRY(CALL_MPI(MPI_Comm_test_inter, comm, &is_intercommunicator));
  if (is_intercommunicator) return FAIL(STRAKE_ERROR_INVALID, "comm is an intercommunicator");
  TRY(find_duplicate(comm, &group->comm));
  TRY(CALL_MPI(MPI_Comm_rank, comm, &group->rank));
  return CALL_MPI(MPI_Comm_size, comm, &group->ranks);
}

strake_status strake_group_agree(const strake_group *group, strake_status status) {
  int lowest = status == STRAKE_OK ? group->ranks : group->rank;
  TRY(CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, group->comm));
  if (lowest == group->ranks) return status;
  struct {
    strake_status status;
    char message[MESSAGE_CAPACITY];
  } failure = {.status = status};
  snprintf(failure.message, sizeof failure.message, "%s", strake_last_error());
  TRY(CALL_MPI(MPI_Bcast, &failure, sizeof failure, MPI_BYTE, lowest, group->comm));
  return FAIL(failure.status, "rank %d: %s", lowest, failure.message);
}
