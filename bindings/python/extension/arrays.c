/* Reads where an array's items lie. The structs are the binary interfaces of NumPy and of DLPack
 * 1.x, as far as they are used, so that neither's headers are needed to build. */
#include "extension.h"

typedef struct numpy_struct {
  int two, rank;
  char kind;
  int item_size, flags;
  const intptr_t *shape, *strides;
  char *data;
} numpy_struct;

typedef struct dlpack_tensor {
  char *data;
  int32_t device_type, device_id, rank;
  uint8_t code, bits;
  uint16_t lanes;
  const int64_t *shape, *strides;
  uint64_t byte_offset;
} dlpack_tensor;

typedef struct dlpack_versioned {
  uint32_t major, minor;
  void *manager, *deleter;
  uint64_t flags;
  dlpack_tensor tensor;
} dlpack_versioned;

typedef struct dlpack_exchange {
  uint32_t major, minor;
  void *previous, *allocate, *export_managed, *import_managed;
  int (*view)(void *array, dlpack_tensor *tensor);
} dlpack_exchange;

enum { NUMPY_WRITEABLE = 0x400, DLPACK_CPU = 1, DLPACK_READ_ONLY = 1 };

static PyObject *struct_name, *no_arguments, *unordered;

bool prepare_arrays(void) {
  struct_name = PyUnicode_InternFromString("__array_struct__");
  no_arguments = PyTuple_New(0);
  unordered = Py_BuildValue("{si}", "stream", -1);
  return struct_name && no_arguments && unordered;
}

static bool refuse(const char *reason) {
  succeeded(strake_set_error(STRAKE_ERROR_UNSUPPORTED, reason));
  return false;
}

static bool from_numpy(const numpy_struct *array, layout *found) {
  if (array->rank > MAX_AXES) return refuse("an array has over 64 axes");
  found->data = array->data;
  found->device_type = DLPACK_CPU;
  found->device_id = found->type = 0;
  found->flags = array->flags & NUMPY_WRITEABLE ? 0 : DLPACK_READ_ONLY;
  found->item_size = array->item_size;
  found->rank = array->rank;
  for (int axis = 0; axis < array->rank; axis++) {
    found->shape[axis] = array->shape[axis];
    found->strides[axis] = array->strides[axis];
  }
  return true;
}

static bool from_tensor(const dlpack_tensor *tensor, uint64_t flags, layout *found) {
  if (tensor->rank < 0 || tensor->rank > MAX_AXES) return refuse("an array has over 64 axes");
  found->data = (char *)((uintptr_t)tensor->data + tensor->byte_offset);
  found->device_type = tensor->device_type;
  found->device_id = tensor->device_id;
  found->type = tensor->code | tensor->bits << 8 | (int64_t)tensor->lanes << 16;
  found->flags = (int64_t)flags;
  found->item_size = tensor->bits / 8;
  found->rank = tensor->rank;
  uint64_t packed = 1;
  for (int axis = tensor->rank - 1; axis >= 0; axis--) {
    /* CuPy divides a negative stride as unsigned. A product that wraps undoes that. */
    const uint64_t items = tensor->strides ? (uint64_t)tensor->strides[axis] : packed;
    found->strides[axis] = (int64_t)(items * (uint64_t)found->item_size);
    found->shape[axis] = tensor->shape[axis];
    packed *= (uint64_t)tensor->shape[axis];
  }
  return true;
}

/* The capsule is never marked as used, so dropping it releases the array. */
static bool from_capsule(PyObject *capsule, layout *found) {
  if (PyCapsule_IsValid(capsule, "dltensor"))
    return from_tensor(PyCapsule_GetPointer(capsule, "dltensor"), 0, found);
  const dlpack_versioned *managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
  if (!managed) return false;
  if (managed->major != 1) return refuse("an array is of a DLPack later than 1.x");
  return from_tensor(&managed->tensor, managed->flags, found);
}

static bool from_exchange(PyObject *capsule, PyObject *array, layout *found) {
  const dlpack_exchange *table = PyCapsule_GetPointer(capsule, "dlpack_exchange_api");
  if (!table) return false;
  if (table->major != 1 || !table->view) return refuse("this DLPack exchange table is not known");
  dlpack_tensor tensor;
  return table->view(array, &tensor) == 0 && from_tensor(&tensor, 0, found);
}

bool read_array(PyObject *array, PyObject *method, layout *found) {
  if (PyCapsule_CheckExact(method)) return from_exchange(method, array, found);
  PyObject *attribute = PyObject_GetAttr(array, method == Py_None ? struct_name : method);
  if (!attribute) return false;
  bool is_read;
  if (method == Py_None) {
    const numpy_struct *given = PyCapsule_GetPointer(attribute, NULL);
    is_read = given && from_numpy(given, found);
  } else {
    PyObject *capsule = PyObject_Call(attribute, no_arguments, unordered);
    is_read = capsule && from_capsule(capsule, found);
    Py_XDECREF(capsule);
  }
  Py_DECREF(attribute);
  return is_read;
}

PyObject *numpy_address(PyObject *Py_UNUSED(module), PyObject *array) {
  layout found;
  return read_array(array, Py_None, &found) ? PyLong_FromVoidPtr(found.data) : NULL;
}

static PyObject *as_tuple(const int64_t *numbers, int64_t count) {
  PyObject *tuple = PyTuple_New(count);
  for (int64_t i = 0; tuple && i < count; i++) {
    PyObject *number = PyLong_FromLongLong(numbers[i]);
    if (!number || PyTuple_SetItem(tuple, i, number) < 0) Py_CLEAR(tuple);
  }
  return tuple;
}

PyObject *read_capsule(PyObject *Py_UNUSED(module), PyObject *capsule) {
  layout found;
  if (!from_capsule(capsule, &found)) return NULL;
  return Py_BuildValue("N(LL)LLNN", PyLong_FromVoidPtr(found.data), (long long)found.device_type,
                       (long long)found.device_id, (long long)found.type, (long long)found.flags,
                       as_tuple(found.shape, found.rank), as_tuple(found.strides, found.rank));
}
