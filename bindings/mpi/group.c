#include "group.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "try.h"

/* The key lasts only while a communicator uses it, since it ends with the last session. */
static pthread_mutex_t key_lock = PTHREAD_MUTEX_INITIALIZER;
static int group_key = MPI_KEYVAL_INVALID;
static size_t key_users;

strake_status strake_mpi_status(int code, const char *function) {
  if (code == MPI_SUCCESS) return STRAKE_OK;
  char meaning[MPI_MAX_ERROR_STRING] = "";
  int length;
  MPI_Error_string(code, meaning, &length);
  return FAIL(STRAKE_ERROR_DEVICE, "comm: %s failed: %s", function, meaning);
}

/* MPI is called outside the lock, since it may hold its own while it calls free_group. */
static void drop_key(void) {
  pthread_mutex_lock(&key_lock);
  int unused = --key_users ? MPI_KEYVAL_INVALID : group_key;
  pthread_mutex_unlock(&key_lock);
  if (unused != MPI_KEYVAL_INVALID) MPI_Comm_free_keyval(&unused);
}

static int free_group(MPI_Comm comm, int key, void *attribute, void *context) {
  (void)comm;
  (void)key;
  (void)context;
  strake_group *group = attribute;
  const int code = MPI_Comm_free(&group->comm);
  free(group);
  drop_key();
  return code;
}

static strake_status hold_key(int *key) {
  int made = MPI_KEYVAL_INVALID;
  pthread_mutex_lock(&key_lock);
  if (!key_users) {
    pthread_mutex_unlock(&key_lock);
    TRY(CALL_MPI(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, free_group, &made, NULL));
    pthread_mutex_lock(&key_lock);
  }
  if (!key_users++) group_key = made;
  *key = group_key;
  pthread_mutex_unlock(&key_lock);
  if (made != MPI_KEYVAL_INVALID && made != *key) MPI_Comm_free_keyval(&made);
  return STRAKE_OK;
}

static strake_status keep_group(MPI_Comm comm, int key, strake_group *draft, strake_group *kept) {
  TRY(CALL_MPI(MPI_Comm_rank, comm, &draft->rank));
  TRY(CALL_MPI(MPI_Comm_size, comm, &draft->ranks));
  TRY(strake_group_agree(draft, kept ? STRAKE_OK : OUT_OF_HOST_MEMORY()));
  return CALL_MPI(MPI_Comm_set_attr, comm, key, kept);
}

static strake_status create_group(MPI_Comm comm, int key, strake_group **group) {
  int is_intercommunicator;
  TRY(CALL_MPI(MPI_Comm_test_inter, comm, &is_intercommunicator));
  if (is_intercommunicator) return FAIL(STRAKE_ERROR_INVALID, "comm is an intercommunicator");
  strake_group draft = {0};
  TRY(CALL_MPI(MPI_Comm_dup, comm, &draft.comm));
  *group = malloc(sizeof **group);
  const strake_status status = keep_group(comm, key, &draft, *group);
  if (status == STRAKE_OK && *group) {
    **group = draft;
    return STRAKE_OK;
  }
  MPI_Comm_free(&draft.comm);
  free(*group);
  return status;
}

strake_status strake_mpi_check_running(void) {
  int has_started, has_ended;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  if (has_started && !has_ended) return STRAKE_OK;
  return FAIL(STRAKE_ERROR_INVALID, "comm: MPI is not running");
}

strake_status strake_group_join(MPI_Comm comm, strake_group **group) {
  /* From MPI 4, any other communicator may be a session's. */
  if (MPI_VERSION < 4 || comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF)
    TRY(strake_mpi_check_running());
  if (comm == MPI_COMM_NULL) return FAIL(STRAKE_ERROR_INVALID, "comm is MPI_COMM_NULL");
  int key, is_kept = 0;
  TRY(hold_key(&key));
  strake_status status = CALL_MPI(MPI_Comm_get_attr, comm, key, group, &is_kept);
  if (status == STRAKE_OK && !is_kept) status = create_group(comm, key, group);
  if (status != STRAKE_OK || is_kept) drop_key();
  return status;
}

/* The lowest rank that has failed gives the greatest. */
static int64_t vote(const strake_group *group, strake_status status) {
  return status == STRAKE_OK ? 0 : group->ranks - group->rank;
}

static strake_status spread_failure(const strake_group *group, strake_status status,
                                    int64_t greatest_vote) {
  if (greatest_vote == 0) return status;
  const int lowest = group->ranks - (int)greatest_vote;
  struct {
    strake_status status;
    char message[MESSAGE_CAPACITY];
  } failure = {.status = status};
  snprintf(failure.message, sizeof failure.message, "%s", strake_last_error());
  TRY(CALL_MPI(MPI_Bcast, &failure, sizeof failure, MPI_BYTE, lowest, group->comm));
  return FAIL(failure.status, "rank %d: %s", lowest, failure.message);
}

static strake_status find_maxima(const strake_group *group, void *words, size_t bytes) {
  if (group->ranks == 1) return STRAKE_OK;
  return CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, words, (int)(bytes / sizeof(int64_t)), MPI_INT64_T,
                  MPI_MAX, group->comm);
}

strake_status strake_group_agree(const strake_group *group, strake_status status) {
  int64_t greatest = vote(group, status);
  TRY(find_maxima(group, &greatest, sizeof greatest));
  return spread_failure(group, status, greatest);
}

strake_status strake_group_confer(const strake_group *group, strake_status status,
                                  strake_agenda *agenda) {
  struct {
    int64_t vote, maxima[STRAKE_MAX_MAXIMA];
    int64_t most[STRAKE_MAX_TERMS], inverted_least[STRAKE_MAX_TERMS];
  } words = {.vote = vote(group, status)};
  memcpy(words.maxima, agenda->maxima, sizeof words.maxima);
  for (size_t i = 0; i < STRAKE_MAX_TERMS; i++) {
    words.most[i] = agenda->terms[i].value;
    words.inverted_least[i] = ~agenda->terms[i].value;
  }
  TRY(find_maxima(group, &words, sizeof words));
  TRY(spread_failure(group, status, words.vote));
  for (size_t i = 0; i < STRAKE_MAX_TERMS; i++)
    if (words.most[i] != ~words.inverted_least[i])
      return FAIL(STRAKE_ERROR_INVALID, "%s differs between the ranks", agenda->terms[i].name);
  memcpy(agenda->maxima, words.maxima, sizeof words.maxima);
  return STRAKE_OK;
}

/* FNV-1a. */
int64_t strake_hash_bytes(const void *bytes, size_t size) {
  uint64_t hash = UINT64_C(0xCBF29CE484222325);
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
  return (int64_t)hash;
}

int64_t strake_hash_text(const char *text) {
  return strake_hash_bytes(text, text ? strlen(text) : 0);
}

/* A user's type goes by its name, since its number depends on the order of definitions. */
int64_t strake_hash_type(strake_type type) {
  return strake_hash_text(strake_type_name(type)) ^ (int64_t)strake_type_size(type);
}
