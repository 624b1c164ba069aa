/* How to read one type of array, and to tell whether it means more than its items. */
#include <stdlib.h>

#include "extension.h"

/* The capsule has no name, which each use would compare. */
const reader *reader_of(PyObject *capsule) { return PyCapsule_GetPointer(capsule, NULL); }

static void free_reader(PyObject *capsule) {
  reader *self = PyCapsule_GetPointer(capsule, NULL);
  Py_DECREF(self->owner);
  free(self);
}

PyObject *make_reader(PyObject *Py_UNUSED(module), PyObject *args) {
  reader read = {.owner = args};
  PyObject *probes;
  if (!PyArg_ParseTuple(args, "OOO!", &read.method, &read.test, &PyTuple_Type, &probes))
    return NULL;
  read.probe_count = PyTuple_Size(probes);
  if (read.probe_count > MAX_PROBES) return PyErr_Format(PyExc_ValueError, "too many probes");
  for (Py_ssize_t i = 0; i < read.probe_count; i++) {
    probe *each = &read.probes[i];
    if (!PyArg_ParseTuple(PyTuple_GetItem(probes, i), "OOO", &each->asked, &each->subject,
                          &each->usual))
      return NULL;
  }
  reader *self = malloc(sizeof *self);
  if (!self) return PyErr_NoMemory();
  *self = read;
  PyObject *capsule = PyCapsule_New(self, NULL, free_reader);
  if (capsule)
    Py_INCREF(args);
  else
    free(self);
  return capsule;
}

static PyObject *ask(const probe *self, PyObject *array) {
  PyObject *subject = self->subject == Py_None ? array : self->subject;
  if (subject == Py_Ellipsis) return PyObject_CallNoArgs(self->asked);
  if (PyUnicode_CheckExact(self->asked)) return PyObject_GetAttr(subject, self->asked);
  return PyObject_CallFunctionObjArgs(self->asked, subject, NULL);
}

static bool looks_usual(const reader *self, PyObject *array) {
  for (const probe *each = self->probes; each < self->probes + self->probe_count; each++)
    if (!is_answer(ask(each, array), each->usual)) return false;
  return true;
}

bool is_special(const reader *self, PyObject *array, const layout *found) {
  if (self->test == Py_None) return false;
  if ((uint8_t)found->type != DLPACK_COMPLEX && looks_usual(self, array)) return false;
  return PyErr_Occurred() ||
         !is_answer(PyObject_CallFunctionObjArgs(self->test, array, NULL), Py_False);
}
