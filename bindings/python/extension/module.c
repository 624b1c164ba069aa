#include <stdlib.h>

#include "extension.h"

static PyObject *errors_by_status;

bool succeeded(strake_status status) {
  if (PyErr_Occurred()) return false;
  if (status == STRAKE_OK) return true;
  const char *text = strake_last_error();
  PyObject *message = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
  PyObject *type = message ? PySequence_GetItem(errors_by_status, status) : NULL;
  if (type) PyErr_SetObject(type, message);
  Py_XDECREF(type);
  Py_XDECREF(message);
  return false;
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *args) {
  const char *spec;
  int rows;
  if (!PyArg_ParseTuple(args, "zp", &spec, &rows)) return NULL;
  char *report;
  PyThreadState *thread = PyEval_SaveThread();
  const strake_status status = strake_describe(spec, rows ? STRAKE_DESCRIBE_ROWS : 0, &report);
  PyEval_RestoreThread(thread);
  if (!report) return succeeded(status) ? PyErr_NoMemory() : NULL;
  PyObject *text = PyUnicode_DecodeUTF8(report, (Py_ssize_t)strlen(report), "replace");
  free(report);
  return text;
}

static PyObject *define_type(PyObject *Py_UNUSED(module), PyObject *args) {
  const char *name;
  Py_ssize_t size, align;
  strake_type type;
  if (!PyArg_ParseTuple(args, "snn", &name, &size, &align)) return NULL;
  if (!succeeded(strake_type_define(name, (size_t)size, (size_t)align, &type))) return NULL;
  return PyLong_FromUnsignedLong(type);
}

/* _core.pyi has their signatures. */
static PyMethodDef functions[] = {
    {"describe", describe, METH_VARARGS, NULL},
    {"define_type", define_type, METH_VARARGS, NULL},
    {"open", open_policy, METH_VARARGS, NULL},
    {"derive", derive_policy, METH_VARARGS, NULL},
    {"sync", sync_policy, METH_O, NULL},
    {"trim", trim_policy, METH_O, NULL},
    {"step", make_step, METH_VARARGS, NULL},
    {"resized", resize_step, METH_VARARGS, NULL},
    {"run", run_one_step, METH_VARARGS, NULL},
    {"numpy_address", numpy_address, METH_O, NULL},
    {"read_capsule", read_capsule, METH_O, NULL},
    {"reader", make_reader, METH_VARARGS, NULL},
    {"set_planner", set_planner, METH_VARARGS, NULL},
    {"call", (PyCFunction)(void (*)(void))call_or_replay, METH_FASTCALL, NULL},
    {0}};

PyMODINIT_FUNC PyInit__core(void) {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "strake._core", .m_size = -1,
                                   .m_methods = functions};
  PyObject *errors = PyImport_ImportModule("strake._errors");
  if (!errors) return NULL;
  errors_by_status = PyObject_GetAttrString(errors, "BY_STATUS");
  Py_DECREF(errors);
  if (!errors_by_status || !prepare_arrays()) return NULL;
  PyObject *module = PyModule_Create(&definition);
  if (module && (PyModule_AddStringConstant(module, "version", strake_version()) < 0 ||
                 !add_entry_type(module)))
    Py_CLEAR(module);
  return module;
}
