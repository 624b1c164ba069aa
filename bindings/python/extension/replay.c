/* The path of a warm call. Its key holds all that planning may depend on: the function, each
 * constant, each array's type, layout and alignment, and how the arrays overlap. A call with a
 * known key replays the plan's steps on its own arrays. _replay.py makes the plans. */
#include "extension.h"

enum { MAX_GIVEN = 12, MAX_ARRAYS = 32, MAX_WORDS = 256, MAX_OBJECTS = 64, MAX_DEPTH = 4 };
enum { MAX_ALIGN = 16 }; /* a call on items that need more is not replayed */
enum { LOCATE, ALLOCATIONS, STEPS, WRITTEN, MAKE_RESULT, RESULTS }; /* a plan's items */

static PyObject *planner;
/* By type: None for a constant, an array's reader, or a list of attributes' names. */
static PyObject *readers;
static PyObject *dtype_name;

typedef struct call {
  size_t word_count, object_count, array_count;
  int64_t words[MAX_WORDS];
  PyObject *objects[MAX_OBJECTS]; /* borrowed from the arguments */
  PyObject *arrays[MAX_ARRAYS];   /* the given ones are borrowed, and those after them owned */
  char *addresses[MAX_ARRAYS];
  uintptr_t starts[MAX_GIVEN], ends[MAX_GIVEN];
  union {
    double real;
    long long integer;
  } numbers[MAX_GIVEN];
  size_t shape_at, rank; /* of the last array, whose strides follow its shape in `words` */
  bool is_packed;        /* whether that one is contiguous, and has items */
} call;

PyObject *set_planner(PyObject *Py_UNUSED(module), PyObject *args) {
  if (!PyArg_ParseTuple(args, "OO!", &planner, &PyDict_Type, &readers)) return NULL;
  Py_INCREF(planner);
  Py_INCREF(readers);
  dtype_name = PyUnicode_InternFromString("dtype");
  return dtype_name ? Py_NewRef(Py_None) : NULL;
}

/* ---- The key. These give false for a call that can have none. ---- */

static bool add_words(call *self, const int64_t *words, size_t count) {
  if (count > MAX_WORDS - self->word_count) return false;
  memcpy(self->words + self->word_count, words, count * sizeof *words);
  self->word_count += count;
  return true;
}

static bool add_word(call *self, int64_t word) { return add_words(self, &word, 1); }

static bool add_object(call *self, PyObject *object) {
  if (self->object_count == MAX_OBJECTS) return false;
  self->objects[self->object_count++] = object;
  return true;
}

static bool add_overlaps(call *self, PyObject *array, const layout *found) {
  const size_t number = self->array_count++;
  uintptr_t start = (uintptr_t)found->data, end = start + (uintptr_t)found->item_size;
  for (int64_t axis = 0; axis < found->rank; axis++) {
    const int64_t reach = found->shape[axis] ? (found->shape[axis] - 1) * found->strides[axis] : 0;
    *(reach < 0 ? &start : &end) += (uintptr_t)reach;
  }
  self->arrays[number] = array;
  self->addresses[number] = found->data;
  self->starts[number] = start;
  self->ends[number] = end;
  for (size_t other = 0; other < number; other++) {
    int64_t distance = (int64_t)(start - self->starts[other]);
    if (start >= self->ends[other] || end <= self->starts[other]) distance = INT64_MIN;
    if (!add_word(self, array == self->arrays[other] ? INT64_MAX : distance)) return false;
  }
  return true;
}

static bool is_packed(const layout *found) {
  int64_t stride = found->item_size;
  for (int64_t axis = found->rank - 1; axis >= 0; stride *= found->shape[axis--])
    if (found->shape[axis] != 1 && found->strides[axis] != stride) return false;
  return stride > 0;
}

static bool add_array(call *self, PyObject *array, const reader *how, bool is_wrapped) {
  layout found;
  if (self->array_count == MAX_GIVEN || !read_array(array, how->method, &found) ||
      is_special(how, array, &found))
    return false;
  if (how->method == Py_None) {
    PyObject *dtype = PyObject_GetAttr(array, dtype_name);
    Py_XDECREF(dtype); /* the array holds it */
    if (!dtype || !add_object(self, dtype)) return false;
  }
  const uintptr_t address = (uintptr_t)found.data;
  /* In a Struct, the items are larger than the array's own, and fewer. */
  const int64_t align = is_wrapped ? MAX_ALIGN : found.item_size & -found.item_size;
  const int64_t misalignment = (int64_t)address & (align - 1);
  const int64_t facts[] = {found.device_type, found.device_id, found.type,
                           found.flags,       found.rank,      address ? misalignment : -1};
  self->shape_at = self->word_count + sizeof facts / sizeof *facts;
  self->rank = (size_t)found.rank;
  self->is_packed = !is_wrapped && is_packed(&found);
  return add_words(self, facts, sizeof facts / sizeof *facts) &&
         add_words(self, found.shape, (size_t)found.rank) &&
         add_words(self, found.strides, (size_t)found.rank) && add_overlaps(self, array, &found);
}

static bool add_argument(call *self, PyObject *argument, int depth);

static bool add_items(call *self, PyObject *tuple, int depth) {
  const Py_ssize_t count = PyTuple_Size(tuple);
  for (Py_ssize_t i = 0; i < count; i++)
    if (!add_argument(self, PyTuple_GetItem(tuple, i), depth)) return false;
  return add_word(self, -1); /* which is no type's address */
}

static bool add_attributes(call *self, PyObject *wrapper, PyObject *names, int depth) {
  for (Py_ssize_t i = 0; i < PyList_Size(names); i++) {
    PyObject *attribute = PyObject_GetAttr(wrapper, PyList_GetItem(names, i));
    Py_XDECREF(attribute); /* the wrapper holds it, and is frozen */
    if (!attribute || !add_argument(self, attribute, depth)) return false;
  }
  return true;
}

static bool add_argument(call *self, PyObject *argument, int depth) {
  PyObject *type = (PyObject *)Py_TYPE(argument);
  if (depth == MAX_DEPTH || !add_word(self, (int64_t)(intptr_t)type)) return false;
  if (PyLong_CheckExact(argument)) return add_object(self, argument);
  if (PyTuple_CheckExact(argument)) return add_items(self, argument, depth + 1);
  if (PyFloat_CheckExact(argument)) { /* by its bits, since -0.0 == 0.0 */
    const double value = PyFloat_AsDouble(argument);
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return add_word(self, bits);
  }
  PyObject *entry = PyDict_GetItem(readers, type);
  if (!entry) return false;
  if (entry == Py_None) return add_object(self, argument);
  if (PyList_CheckExact(entry)) return add_attributes(self, argument, entry, depth + 1);
  return add_array(self, argument, reader_of(entry), depth > 0);
}

/* A number that is an input goes to the library as it is, so it counts as an array, and its value
 * is not in the key. */
static bool add_input(call *self, PyObject *input) {
  const bool is_real = PyFloat_CheckExact(input);
  if (!is_real && !PyLong_CheckExact(input)) return add_argument(self, input, 0);
  if (self->array_count == MAX_GIVEN) return false;
  layout found;
  found.data = (char *)&self->numbers[self->array_count];
  found.item_size = sizeof *self->numbers;
  found.rank = 0;
  if (is_real)
    self->numbers[self->array_count].real = PyFloat_AsDouble(input);
  else
    self->numbers[self->array_count].integer = PyLong_AsLongLong(input);
  return !PyErr_Occurred() && add_word(self, (int64_t)(intptr_t)Py_TYPE(input)) &&
         add_overlaps(self, input, &found);
}

static bool add_arguments(call *self, PyObject *args, bool are_inputs, PyObject *keywords) {
  for (Py_ssize_t i = 0; are_inputs && i < PyTuple_Size(args); i++)
    if (!add_input(self, PyTuple_GetItem(args, i))) return false;
  if (!(are_inputs ? add_word(self, -1) : add_items(self, args, 0))) return false;
  PyObject *name, *value;
  for (Py_ssize_t at = 0; PyDict_Next(keywords, &at, &name, &value);)
    if (!add_object(self, name) || !add_argument(self, value, 0)) return false;
  return true;
}

/* `first` is stolen, and goes before the items if it is not NULL. */
static PyObject *tuple_of(PyObject *first, PyObject *const *items, size_t count) {
  Py_ssize_t at = 0;
  PyObject *tuple = PyTuple_New((Py_ssize_t)count + (first != NULL));
  if (!tuple) {
    Py_XDECREF(first);
    return NULL;
  }
  if (first) PyTuple_SetItem(tuple, at++, first);
  for (size_t i = 0; i < count; i++) PyTuple_SetItem(tuple, at++, Py_NewRef(items[i]));
  return tuple;
}

static PyObject *make_key(const call *self) {
  PyObject *words = PyBytes_FromStringAndSize((const char *)self->words,
                                              (Py_ssize_t)(self->word_count * sizeof *self->words));
  return words ? tuple_of(words, self->objects, self->object_count) : NULL;
}

static bool has_key(const call *self, PyObject *key) {
  char *words;
  Py_ssize_t bytes;
  PyBytes_AsStringAndSize(PyTuple_GetItem(key, 0), &words, &bytes);
  if ((size_t)bytes != self->word_count * sizeof *self->words ||
      (size_t)PyTuple_Size(key) != 1 + self->object_count ||
      memcmp(words, self->words, (size_t)bytes) != 0)
    return false;
  for (size_t i = 0; i < self->object_count; i++)
    if (PyTuple_GetItem(key, (Py_ssize_t)i + 1) != self->objects[i]) return false;
  return true;
}

/* Gives new references, or NULL. A function's last key and plan are also kept under the function,
 * since a loop repeats them, and making and hashing a key is a tenth of a small call. */
static PyObject *find_plan(const call *self, PyObject *plans, PyObject **key) {
  PyObject *function = self->objects[0], *last = PyDict_GetItem(plans, function);
  if (last && has_key(self, PyTuple_GetItem(last, 0))) {
    *key = Py_NewRef(PyTuple_GetItem(last, 0));
    return Py_NewRef(PyTuple_GetItem(last, 1));
  }
  *key = make_key(self);
  PyObject *plan = *key ? Py_XNewRef(PyDict_GetItem(plans, *key)) : NULL;
  if (!plan) return NULL;
  last = PyTuple_Pack(2, *key, plan);
  if (!last || PyDict_SetItem(plans, function, last) < 0) Py_CLEAR(plan);
  Py_XDECREF(last);
  return plan;
}

/* For a call on one contiguous array, the key that it shares with those of other sizes; else None.
 * It keeps which extents are 1, in numbers that no shape has. */
static PyObject *make_sizeless_key(call *self) {
  if (self->array_count != 1 || !self->is_packed) return Py_NewRef(Py_None);
  int64_t *shape = self->words + self->shape_at;
  for (size_t axis = 0; axis < self->rank; axis++) {
    shape[axis] = shape[axis] == 1 ? -1 : -2;
    shape[self->rank + axis] = 0;
  }
  return self->rank ? make_key(self) : Py_NewRef(Py_None);
}

/* ---- Replaying ---- */

/* Each allocation starts (function, args, the type that it gave when planned, its GPU or None). The
 * function may use the current GPU, which can have changed. */
static bool allocate_arrays(call *self, PyObject *plan) {
  PyObject *allocations = PyTuple_GetItem(plan, ALLOCATIONS);
  for (Py_ssize_t i = 0; i < PyTuple_Size(allocations); i++) {
    PyObject *each = PyTuple_GetItem(allocations, i);
    if (self->array_count == MAX_ARRAYS) return false;
    PyObject *array = PyObject_CallObject(PyTuple_GetItem(each, 0), PyTuple_GetItem(each, 1));
    if (!array) return false;
    self->arrays[self->array_count++] = array;
    layout found;
    PyObject *type = (PyObject *)Py_TYPE(array), *entry = PyDict_GetItem(readers, type);
    if (type != PyTuple_GetItem(each, 2) || !entry ||
        !read_array(array, reader_of(entry)->method, &found))
      return false;
    PyObject *gpu = PyTuple_GetItem(each, 3);
    if (gpu != Py_None && found.device_id != PyLong_AsLong(gpu)) return false;
    self->addresses[self->array_count - 1] = found.data;
  }
  return true;
}

static PyObject *array_at(const call *self, PyObject *number) {
  return self->arrays[PyLong_AsSize_t(number)];
}

/* Each of `written` is (function, array's number), to tell the array's library. */
static bool report_writes(const call *self, PyObject *written) {
  for (Py_ssize_t i = 0; i < PyTuple_Size(written); i++) {
    PyObject *each = PyTuple_GetItem(written, i);
    PyObject *none = PyObject_CallFunctionObjArgs(PyTuple_GetItem(each, 0),
                                                  array_at(self, PyTuple_GetItem(each, 1)), NULL);
    if (!none) return false;
    Py_DECREF(none);
  }
  return true;
}

/* With no function to make it from a tuple, the result is one array or None. */
static PyObject *make_result(const call *self, PyObject *plan) {
  PyObject *make = PyTuple_GetItem(plan, MAKE_RESULT), *numbers = PyTuple_GetItem(plan, RESULTS);
  PyObject *items[MAX_ARRAYS];
  const size_t count = (size_t)PyTuple_Size(numbers);
  for (size_t i = 0; i < count; i++)
    items[i] = array_at(self, PyTuple_GetItem(numbers, (Py_ssize_t)i));
  if (make == Py_None) return Py_NewRef(count ? items[0] : Py_None);
  PyObject *tuple = tuple_of(NULL, items, count);
  PyObject *result = tuple ? PyObject_CallFunctionObjArgs(make, tuple, NULL) : NULL;
  Py_XDECREF(tuple);
  return result;
}

/* LOCATE is a policy, or a function that gives the one for the current stream. */
static PyObject *replay(const call *self, PyObject *plan) {
  PyObject *locate = PyTuple_GetItem(plan, LOCATE);
  PyObject *handle = PyCapsule_CheckExact(locate) ? Py_NewRef(locate) : PyObject_CallNoArgs(locate);
  strake_policy *policy = handle ? policy_of(handle) : NULL;
  const bool has_run =
      policy && run_steps(policy, PyTuple_GetItem(plan, STEPS), self->addresses, self->array_count);
  Py_XDECREF(handle);
  if (!has_run || !report_writes(self, PyTuple_GetItem(plan, WRITTEN))) return NULL;
  return make_result(self, plan);
}

/* Planning meets any ordinary failure again, and reports it in the package's terms. */
static bool forget_error(void) {
  if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) return false;
  PyErr_Clear();
  return true;
}

/* call(plans, function, args, keywords, whether `args` are inputs) */
PyObject *call_or_replay(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
  if (count != 5 || !planner || !PyDict_Check(args[0]) || !PyTuple_Check(args[2]) ||
      !PyDict_Check(args[3]))
    return PyErr_Format(PyExc_TypeError, "call has wrong arguments");
  call self;
  self.is_packed = false;
  self.word_count = self.object_count = self.array_count = 0;
  PyObject *key = NULL, *plan = NULL;
  if (add_object(&self, args[1]) && add_arguments(&self, args[2], args[4] == Py_True, args[3]))
    plan = find_plan(&self, args[0], &key);
  const size_t given = self.array_count;
  PyObject *result = NULL;
  if (plan && allocate_arrays(&self, plan)) {
    result = replay(&self, plan);
  } else if (forget_error()) {
    PyObject *arrays = tuple_of(NULL, self.arrays, key ? given : 0);
    PyObject *sizeless = key && !plan ? make_sizeless_key(&self) : Py_NewRef(Py_None);
    if (arrays && sizeless)
      result = PyObject_CallFunctionObjArgs(planner, args[0], key ? key : Py_None, sizeless, arrays,
                                            args[1], args[2], args[3], NULL);
    Py_XDECREF(arrays);
    Py_XDECREF(sizeless);
  }
  while (self.array_count > given) {
    self.array_count--;
    Py_DECREF(self.arrays[self.array_count]);
  }
  Py_XDECREF(plan);
  Py_XDECREF(key);
  return result;
}
