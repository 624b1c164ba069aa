/* Policies as capsules. The library is never entered with the GIL held, since it may call the
 * allocator, which takes the GIL, under a lock of its own. */
#include <stdlib.h>

#include "extension.h"

/* A policy keeps this much between calls. PyTorch's graph pools allow no block to outlive a call,
 * so these come from Strake's pool. */
enum { KEPT_BYTES = 1 << 20, ALIGNMENT = 256 };

static const char capsule_name[] = "strake.policy";

typedef struct handle {
  strake_policy *policy;
  strake_policy *pooled; /* with an allocator: its parent, for small blocks */
  PyObject *stream;      /* kept alive until the policy has closed */
  PyObject *allocate;    /* bytes -> (owner, address) */
  PyObject *owners;      /* by address */
} handle;

strake_policy *policy_of(PyObject *capsule) {
  const handle *self = PyCapsule_GetPointer(capsule, capsule_name);
  return self ? self->policy : NULL;
}

static void close_handle(PyObject *capsule) {
  handle *self = PyCapsule_GetPointer(capsule, capsule_name);
  PyThreadState *thread = PyEval_SaveThread();
  strake_policy_close(self->policy);
  strake_policy_close(self->pooled);
  PyEval_RestoreThread(thread);
  Py_XDECREF(self->stream);
  Py_XDECREF(self->allocate);
  Py_XDECREF(self->owners);
  free(self);
}

static PyObject *new_handle(handle **self) {
  *self = calloc(1, sizeof **self);
  if (!*self) return PyErr_NoMemory();
  PyObject *capsule = PyCapsule_New(*self, capsule_name, close_handle);
  if (!capsule) free(*self);
  return capsule;
}

static void *take_block(const handle *self, size_t bytes) {
  PyObject *block =
      PyObject_CallFunction(self->allocate, "K", (unsigned long long)bytes + ALIGNMENT);
  PyObject *owner, *key = NULL;
  unsigned long long address = 0;
  if (block && PyArg_ParseTuple(block, "OK", &owner, &address)) {
    address += -address % ALIGNMENT;
    key = PyLong_FromUnsignedLongLong(address);
  }
  if (!key || PyDict_SetItem(self->owners, key, owner) < 0) address = 0;
  Py_XDECREF(key);
  Py_XDECREF(block);
  return (void *)(uintptr_t)address;
}

/* An exception stays set on the calling thread, which raises it when the library returns. */
static void *allocate(void *context, size_t bytes, void *Py_UNUSED(stream)) {
  const handle *self = context;
  void *memory = NULL;
  if (bytes <= KEPT_BYTES) {
    strake_alloc_async(self->pooled, bytes, &memory);
    return memory;
  }
  const PyGILState_STATE state = PyGILState_Ensure();
  if (!PyErr_Occurred()) memory = take_block(self, bytes);
  PyGILState_Release(state);
  return memory;
}

static void release(void *context, void *memory, size_t bytes, void *Py_UNUSED(stream)) {
  const handle *self = context;
  if (bytes <= KEPT_BYTES) {
    strake_free_async(self->pooled, memory);
    return;
  }
  const PyGILState_STATE state = PyGILState_Ensure();
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyObject *key = PyLong_FromVoidPtr(memory);
  if (key) PyDict_DelItem(self->owners, key);
  Py_XDECREF(key);
  PyErr_Restore(type, value, traceback);
  PyGILState_Release(state);
}

PyObject *open_policy(PyObject *Py_UNUSED(module), PyObject *args) {
  const char *spec;
  int is_compiler = false;
  handle *self;
  PyObject *capsule = PyArg_ParseTuple(args, "z|p", &spec, &is_compiler) ? new_handle(&self) : NULL;
  if (!capsule) return NULL;
  PyThreadState *thread = PyEval_SaveThread();
  const strake_status status =
      (is_compiler ? strake_policy_compiler : strake_policy_open)(spec, &self->policy);
  PyEval_RestoreThread(thread);
  if (succeeded(status)) return Py_BuildValue("Ns", capsule, strake_policy_backend(self->policy));
  Py_DECREF(capsule);
  return NULL;
}

static strake_status derive(const strake_policy *parent, void *stream, handle *self) {
  const strake_status status =
      strake_policy_on(parent, stream, self->allocate ? &self->pooled : &self->policy);
  if (status != STRAKE_OK || !self->allocate) return status;
  const strake_allocator allocator = {sizeof allocator, self, allocate, release};
  return strake_policy_with_allocator(self->pooled, &allocator, &self->policy);
}

PyObject *derive_policy(PyObject *Py_UNUSED(module), PyObject *args) {
  PyObject *given, *stream_owner, *allocator;
  unsigned long long stream;
  if (!PyArg_ParseTuple(args, "OKOO", &given, &stream, &stream_owner, &allocator)) return NULL;
  const strake_policy *parent = policy_of(given);
  handle *self;
  PyObject *capsule = parent ? new_handle(&self) : NULL;
  if (!capsule) return NULL;
  self->stream = Py_NewRef(stream_owner);
  self->allocate = allocator == Py_None ? NULL : Py_NewRef(allocator);
  self->owners = PyDict_New();
  PyThreadState *thread = PyEval_SaveThread();
  const strake_status status = derive(parent, (void *)(uintptr_t)stream, self);
  PyEval_RestoreThread(thread);
  if (!succeeded(status)) Py_CLEAR(capsule);
  return capsule;
}

static PyObject *wait_in(strake_status (*function)(strake_policy *), PyObject *capsule) {
  const handle *self = PyCapsule_GetPointer(capsule, capsule_name);
  if (!self) return NULL;
  PyThreadState *thread = PyEval_SaveThread();
  strake_status status = function(self->policy);
  if (status == STRAKE_OK && self->pooled) status = function(self->pooled);
  PyEval_RestoreThread(thread);
  return succeeded(status) ? Py_NewRef(Py_None) : NULL;
}

PyObject *sync_policy(PyObject *Py_UNUSED(module), PyObject *capsule) {
  return wait_in(strake_sync, capsule);
}

PyObject *trim_policy(PyObject *Py_UNUSED(module), PyObject *capsule) {
  return wait_in(strake_policy_trim, capsule);
}
