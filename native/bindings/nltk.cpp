#include "bindings/bindings.hpp"

namespace hinshi {
namespace {

// [(word, overrides.get(word, tag)), ...], which in Python takes about as long as the tagging.
nb::object with_tags(const nb::list& words, const nb::list& tags, const nb::dict& overrides) {
  const auto size = static_cast<Py_ssize_t>(words.size());
  nb::list results;
  for (Py_ssize_t at = 0; at < size; ++at) {
    // Checked for each word, since hashing a subclass of str can run code that changes the lists.
    if (at >= PyList_GET_SIZE(words.ptr()) || at >= PyList_GET_SIZE(tags.ptr())) {
      throw nb::value_error("expected a tag for each word");
    }
    const nb::object word = nb::borrow(PyList_GET_ITEM(words.ptr(), at));
    const nb::object tag = nb::borrow(PyList_GET_ITEM(tags.ptr(), at));
    PyObject* other = PyDict_GetItemWithError(overrides.ptr(), word.ptr());
    if (!other && PyErr_Occurred()) throw nb::python_error();
    const nb::object pair = nb::steal(PyTuple_Pack(2, word.ptr(), other ? other : tag.ptr()));
    if (!pair.is_valid()) throw nb::python_error();
    // Plain strings form no cycle, and millions of tuples would keep the collector busy.
    if (PyUnicode_CheckExact(word.ptr())) PyObject_GC_UnTrack(pair.ptr());
    results.append(pair);
  }
  return results;
}

const Binding binding([](nb::module_& module) { module.def("with_tags", with_tags); });

}  // namespace
}  // namespace hinshi
