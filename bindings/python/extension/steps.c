#include <stdalign.h>
#include <stdlib.h>

#include "algorithms.h"
#include "extension.h"

enum { MAX_VIEWS = MAX_ARGS_BYTES / sizeof(strake_view) };
enum { VIEW_ADDRESS = 256 }; /* a value that is its place's address */

static const char capsule_name[] = "strake.step";

typedef struct step {
  const algorithm *algorithm;
  PyObject *fields; /* owns the texts and values that `args` points to */
  size_t relative_count;
  struct {
    uint32_t offset, array;
  } relative[MAX_VIEWS]; /* the views whose `data` is an offset into an array */
  alignas(max_align_t) char args[MAX_ARGS_BYTES];
} step;

static void free_step(PyObject *capsule) {
  step *self = PyCapsule_GetPointer(capsule, capsule_name);
  Py_XDECREF(self->fields);
  free(self);
}

static PyObject *new_step(step **self) {
  *self = calloc(1, sizeof **self);
  if (!*self) return PyErr_NoMemory();
  PyObject *capsule = PyCapsule_New(*self, capsule_name, free_step);
  if (!capsule) free(*self);
  return capsule;
}

/* A view is (kind, type, stride, place, offset). Its place is an array's number, the bytes of a
 * value, or None. */
static bool set_view(step *self, size_t at, PyObject *given) {
  strake_view *view = (strake_view *)(self->args + at);
  long long stride, offset;
  PyObject *place;
  if (!PyArg_ParseTuple(given, "IILOL", &view->kind, &view->type, &stride, &place, &offset))
    return false;
  view->stride = stride;
  if (PyLong_Check(place)) {
    view->data = (void *)(intptr_t)offset;
    self->relative[self->relative_count].offset = (uint32_t)at;
    self->relative[self->relative_count++].array = (uint32_t)PyLong_AsUnsignedLong(place);
  } else if (place != Py_None) {
    view->data = PyBytes_AsString(place);
  }
  return !PyErr_Occurred();
}

static bool set_text(const field *which, const char **to, PyObject *value) {
  if (!PyUnicode_Check(value)) {
    PyErr_Format(PyExc_TypeError, "%s must be a str", which->name);
    return false;
  }
  Py_ssize_t length;
  *to = PyUnicode_AsUTF8AndSize(value, &length);
  if (!*to || strlen(*to) == (size_t)length) return *to != NULL;
  char message[64];
  snprintf(message, sizeof message, "%s holds a NUL", which->name);
  return succeeded(strake_set_error(STRAKE_ERROR_INVALID, message));
}

static bool set_item(step *self, const field *which, size_t index, PyObject *value) {
  const size_t at = which->offset + index * which->size;
  void *to = self->args + at;
  if (value == Py_None) return true;
  switch (which->kind) {
    case WORD: *(int64_t *)to = PyLong_AsLongLong(value); break;
    case HALF_WORD: *(uint32_t *)to = (uint32_t)PyLong_AsUnsignedLong(value); break;
    case FLAG: *(bool *)to = PyObject_IsTrue(value) > 0; break;
    case REAL: *(double *)to = PyFloat_AsDouble(value); break;
    case TEXT: return set_text(which, to, value);
    case VIEW: return set_view(self, at, value);
  }
  return !PyErr_Occurred();
}

static bool set_field(step *self, PyObject *name, PyObject *value) {
  const char *wanted = PyUnicode_AsUTF8AndSize(name, NULL);
  if (!wanted) return false;
  /* Python reserves the word `in`. */
  if (strcmp(wanted, "inputs") == 0) wanted = "in";
  const field *which = self->algorithm->fields;
  while (which->name && strcmp(which->name, wanted) != 0) which++;
  if (!which->name) {
    PyErr_SetObject(PyExc_KeyError, name);
    return false;
  }
  if (!which->count) return set_item(self, which, 0, value);
  const Py_ssize_t count = PyList_Size(value);
  if (count > (Py_ssize_t)which->count) {
    char message[64];
    snprintf(message, sizeof message, "%s: past the limit of %zu", wanted, which->count);
    return succeeded(strake_set_error(STRAKE_ERROR_UNSUPPORTED, message));
  }
  for (Py_ssize_t i = 0; i < count; i++)
    if (!set_item(self, which, (size_t)i, PyList_GetItem(value, i))) return false;
  return count >= 0;
}

PyObject *make_step(PyObject *Py_UNUSED(module), PyObject *args) {
  const char *algorithm_name;
  PyObject *fields, *name, *value;
  if (!PyArg_ParseTuple(args, "sO!", &algorithm_name, &PyDict_Type, &fields)) return NULL;
  const algorithm *found = algorithm_named(algorithm_name);
  if (!found) return PyErr_Format(PyExc_KeyError, "%s", algorithm_name);
  step *self;
  PyObject *capsule = new_step(&self);
  if (!capsule) return NULL;
  self->algorithm = found;
  self->fields = Py_NewRef(fields);
  for (Py_ssize_t at = 0; capsule && PyDict_Next(fields, &at, &name, &value);)
    if (!set_field(self, name, value)) Py_CLEAR(capsule);
  return capsule;
}

/* resized(step, n, row_length) is a copy with those. A step with no rows still has none. */
PyObject *resize_step(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *original;
  unsigned long long n, row_length;
  if (!PyArg_ParseTuple(args, "OKK", &original, &n, &row_length)) return NULL;
  const step *given = PyCapsule_GetPointer(original, capsule_name);
  step *self;
  PyObject *capsule = given ? new_step(&self) : NULL;
  if (!capsule) return NULL;
  *self = *given;
  Py_INCREF(self->fields);
  for (const field *each = self->algorithm->fields; each->name; each++) {
    if (each->kind != WORD) continue;
    size_t *to = (size_t *)(self->args + each->offset);
    if (strcmp(each->name, "n") == 0) *to = n;
    if (strcmp(each->name, "row_length") == 0 && *to) *to = row_length;
  }
  return capsule;
}

static strake_status run(strake_policy *policy, const step *self, char *const *addresses,
                         size_t count) {
  alignas(max_align_t) char args[MAX_ARGS_BYTES];
  void *values[MAX_VIEWS];
  memcpy(args, self->args, self->algorithm->size);
  for (size_t i = 0; i < self->relative_count; i++) {
    if (self->relative[i].array >= count)
      return strake_set_error(STRAKE_ERROR_INVALID, "a view is of no array");
    strake_view *view = (strake_view *)(args + self->relative[i].offset);
    view->data = (void *)((uintptr_t)addresses[self->relative[i].array] + (uintptr_t)view->data);
    if (view->kind != VIEW_ADDRESS) continue;
    values[i] = view->data;
    *view = strake_value(view->type, (const void *)&values[i]);
  }
  return self->algorithm->run(policy, args);
}

bool run_steps(strake_policy *policy, PyObject *steps, char *const *addresses, size_t count) {
  const Py_ssize_t length = PyTuple_Size(steps);
  for (Py_ssize_t i = 0; i < length; i++) {
    const step *each = PyCapsule_GetPointer(PyTuple_GetItem(steps, i), capsule_name);
    if (!each) return false;
    PyThreadState *thread = PyEval_SaveThread();
    const strake_status status = run(policy, each, addresses, count);
    PyEval_RestoreThread(thread);
    if (!succeeded(status)) return false;
  }
  return length >= 0;
}

static strake_status warm_up(strake_policy *policy, const step *self, char *const *addresses,
                             size_t count) {
  strake_policy *warming;
  strake_status status = strake_policy_warm_up(policy, &warming);
  if (status != STRAKE_OK) return status;
  status = run(warming, self, addresses, count);
  strake_policy_close(warming);
  return status;
}

PyObject *run_one_step(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *handle, *capsule, *list;
  int only_warms_up;
  if (!PyArg_ParseTuple(args, "OOO!p", &handle, &capsule, &PyList_Type, &list, &only_warms_up))
    return NULL;
  strake_policy *policy = policy_of(handle);
  const step *self = policy ? PyCapsule_GetPointer(capsule, capsule_name) : NULL;
  if (!self) return NULL;
  const size_t count = (size_t)PyList_Size(list);
  char **addresses = calloc(count + 1, sizeof *addresses);
  if (!addresses) return PyErr_NoMemory();
  for (size_t i = 0; i < count; i++)
    addresses[i] = PyLong_AsVoidPtr(PyList_GetItem(list, (Py_ssize_t)i));
  strake_status status = STRAKE_OK;
  if (!PyErr_Occurred()) {
    PyThreadState *thread = PyEval_SaveThread();
    status = (only_warms_up ? warm_up : run)(policy, self, addresses, count);
    PyEval_RestoreThread(thread);
  }
  free(addresses);
  return succeeded(status) ? Py_NewRef(Py_None) : NULL;
}
