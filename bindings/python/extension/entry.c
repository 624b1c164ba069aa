/* The base of the package's public functions. A function in Python would add a twentieth to a small
 * call. _replay.py says what the arguments are. */
#include "extension.h"

enum { FUNCTION, TAKES_INPUTS, SLOW, FIELDS };
enum { PLANS, MODULES, IS_WARMING_UP, POLICY_TYPE, DYNAMO, SHARED };

typedef struct entry {
  PyObject_HEAD PyObject *owner; /* of the others. An entry lasts as long as its module. */
  PyObject *fields[FIELDS], *shared[SHARED];
} entry;

static PyObject *dynamo_name, *policy_name, *plans_name, *no_keywords;

static PyObject *new_entry(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
  entry *self = (entry *)PyType_GenericAlloc(type, 0);
  if (!self) return NULL;
  PyObject **own = self->fields, **shared = self->shared;
  self->owner = Py_NewRef(args);
  if (!PyArg_ParseTuple(args, "OOOO!O!OO!O!", &own[FUNCTION], &own[TAKES_INPUTS], &own[SLOW],
                        &PyDict_Type, &shared[PLANS], &PyDict_Type, &shared[MODULES],
                        &shared[IS_WARMING_UP], &PyType_Type, &shared[POLICY_TYPE], &PyList_Type,
                        &shared[DYNAMO]))
    Py_CLEAR(self);
  return (PyObject *)self;
}

static bool gives(PyObject *function, const PyObject *expected) {
  return is_answer(PyObject_CallNoArgs(function), expected);
}

static bool is_plain_call(const entry *self) {
  PyObject *dynamo = self->shared[DYNAMO];
  if (PyDict_GetItem(self->shared[MODULES], dynamo_name) &&
      !(PyList_Size(dynamo) && gives(PyList_GetItem(dynamo, 0), Py_None)))
    return false;
  return gives(self->shared[IS_WARMING_UP], Py_False);
}

static PyObject *call_entry(PyObject *object, PyObject *args, PyObject *keywords) {
  const entry *self = (const entry *)object;
  if (!is_plain_call(self))
    return PyErr_Occurred() ? NULL : PyObject_Call(self->fields[SLOW], args, keywords);
  /* A policy that is dropped takes its plans with it, and can then close. */
  PyObject *policy = keywords ? PyDict_GetItem(keywords, policy_name) : NULL;
  PyObject *plans = policy && PyObject_TypeCheck(policy, (PyTypeObject *)self->shared[POLICY_TYPE])
                        ? PyObject_GetAttr(policy, plans_name)
                        : Py_NewRef(self->shared[PLANS]);
  if (!plans) return NULL;
  PyObject *const given[] = {plans, self->fields[FUNCTION], args, keywords ? keywords : no_keywords,
                             self->fields[TAKES_INPUTS]};
  PyObject *result = call_or_replay(NULL, given, sizeof given / sizeof(PyObject *));
  Py_DECREF(plans);
  return result;
}

bool add_entry_type(PyObject *module) {
  static PyType_Slot slots[] = {
      {Py_tp_new, (void *)new_entry}, {Py_tp_call, (void *)call_entry}, {0}};
  static PyType_Spec spec = {"strake._core.Entry", sizeof(entry), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  dynamo_name = PyUnicode_InternFromString("torch._dynamo");
  policy_name = PyUnicode_InternFromString("policy");
  plans_name = PyUnicode_InternFromString("_plans");
  no_keywords = PyDict_New();
  PyObject *type =
      dynamo_name && policy_name && plans_name && no_keywords ? PyType_FromSpec(&spec) : NULL;
  const bool is_added = type && PyModule_AddObjectRef(module, "Entry", type) == 0;
  Py_XDECREF(type);
  return is_added;
}
