/* The ranks of one call, and how they come to the same status. */
#ifndef STRAKE_MPI_GROUP_H
#define STRAKE_MPI_GROUP_H

#include <strake/mpi.h>

/* What is kept with a communicator, from the first call on it until it is freed. */
typedef struct strake_group {
  MPI_Comm comm; /* a duplicate, so that messages never meet the program's own */
  int rank;
  int ranks;
  int64_t most_cores; /* that any rank has to itself; 0 until a sort asks */
} strake_group;

/* INVALID before MPI_Init and after MPI_Finalize. A session needs neither. */
strake_status strake_mpi_check_running(void);

strake_status strake_group_join(MPI_Comm comm, strake_group **group);

/* Matters only where the communicator's error handler returns. */
strake_status strake_mpi_status(int code, const char *function);
#define CALL_MPI(function, ...) strake_mpi_status(function(__VA_ARGS__), #function)

/* Collective: the status and message of the lowest rank whose `status` is a failure. */
strake_status strake_group_agree(const strake_group *group, strake_status status);

enum { STRAKE_MAX_TERMS = 12, STRAKE_MAX_MAXIMA = 4 };

/* Its size is fixed, so ranks that are in different calls still learn of that. */
typedef struct strake_agenda {
  struct {
    const char *name;
    int64_t value;
  } terms[STRAKE_MAX_TERMS];         /* INVALID unless each is the same on all ranks */
  int64_t maxima[STRAKE_MAX_MAXIMA]; /* each becomes the greatest of any rank */
} strake_agenda;

/* Agrees, and settles the agenda in the same collective. */
strake_status strake_group_confer(const strake_group *group, strake_status status,
                                  strake_agenda *agenda);

/* For terms. NULL is the empty text. */
int64_t strake_hash_bytes(const void *bytes, size_t size);
int64_t strake_hash_text(const char *text);
int64_t strake_hash_type(strake_type type);

#endif
