/* strake._core: what the package does in C. It uses only Python's stable ABI. */
#ifndef STRAKE_PYTHON_EXTENSION_H
#define STRAKE_PYTHON_EXTENSION_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <strake/strake.h>

enum { MAX_AXES = 64 }; /* NumPy's limit */
enum { DLPACK_COMPLEX = 5 };

/* Steals `answer`, which is NULL after an exception. */
static inline bool is_answer(PyObject *answer, const PyObject *expected) {
  Py_XDECREF(answer);
  return answer == expected;
}

/* ---- module.c ---- */

/* False, with an exception set, unless the status is OK and no callback has raised. */
bool succeeded(strake_status status);

/* ---- policies.c ---- */

/* NULL, with an exception set, unless `capsule` came from open or derive. */
strake_policy *policy_of(PyObject *capsule);

PyObject *open_policy(PyObject *module, PyObject *args);
PyObject *derive_policy(PyObject *module, PyObject *args);
PyObject *sync_policy(PyObject *module, PyObject *capsule);
PyObject *trim_policy(PyObject *module, PyObject *capsule);

/* ---- steps.c: a step is one call of the library, with addresses relative to numbered arrays ----
 */

PyObject *make_step(PyObject *module, PyObject *args);
PyObject *resize_step(PyObject *module, PyObject *args);
PyObject *run_one_step(PyObject *module, PyObject *args);

/* Runs a tuple of steps, without the GIL. */
bool run_steps(strake_policy *policy, PyObject *steps, char *const *addresses, size_t count);

/* ---- arrays.c ---- */

typedef struct layout {
  char *data;
  int64_t device_type, device_id;
  int64_t type; /* DLPack's code, bits and lanes, from the low byte; 0 for NumPy's arrays */
  int64_t flags;
  int64_t item_size, rank;
  int64_t shape[MAX_AXES], strides[MAX_AXES]; /* strides in bytes */
} layout;

/* `method` is None for NumPy's struct, the capsule of DLPack's exchange table, or the name of
 * __dlpack__. */
bool read_array(PyObject *array, PyObject *method, layout *found);
bool prepare_arrays(void);

PyObject *numpy_address(PyObject *module, PyObject *array);
PyObject *read_capsule(PyObject *module, PyObject *capsule);

/* ---- readers.c: _producers.py says what the fields are ---- */

enum { MAX_PROBES = 8 };

typedef struct probe {
  PyObject *asked, *subject, *usual;
} probe;

typedef struct reader {
  PyObject *owner; /* of the others */
  PyObject *method, *test;
  Py_ssize_t probe_count;
  probe probes[MAX_PROBES];
} reader;

PyObject *make_reader(PyObject *module, PyObject *args);
const reader *reader_of(PyObject *capsule);

/* True too if asking has raised. */
bool is_special(const reader *self, PyObject *array, const layout *found);

/* ---- replay.c ---- */

PyObject *set_planner(PyObject *module, PyObject *args);
PyObject *call_or_replay(PyObject *module, PyObject *const *args, Py_ssize_t count);

/* ---- entry.c ---- */

bool add_entry_type(PyObject *module);

#endif
