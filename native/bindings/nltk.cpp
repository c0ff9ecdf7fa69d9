// Binds a helper for hinshi.nltk.
#include "bindings/bindings.hpp"

namespace hinshi {
namespace {

// Returns [(word, overrides.get(word, tag)), ...]. In Python, that takes about as long as tagging.
nb::object with_tags(const nb::list& words, const nb::list& tags, const nb::dict& overrides) {
  const auto size = static_cast<Py_ssize_t>(words.size());
  nb::list results;
  for (Py_ssize_t index = 0; index < size; ++index) {
    // Check this for each word: hashing a subclass of str can run code that changes the lists.
    if (index >= PyList_GET_SIZE(words.ptr()) || index >= PyList_GET_SIZE(tags.ptr())) {
      throw nb::value_error("expected a tag for each word");
    }
    const nb::object word = nb::borrow(PyList_GET_ITEM(words.ptr(), index));
    const nb::object tag = nb::borrow(PyList_GET_ITEM(tags.ptr(), index));
    PyObject* override_tag = PyDict_GetItemWithError(overrides.ptr(), word.ptr());
    if (!override_tag && PyErr_Occurred()) throw nb::python_error();
    const nb::object pair =
        nb::steal(PyTuple_Pack(2, word.ptr(), override_tag ? override_tag : tag.ptr()));
    if (!pair.is_valid()) throw nb::python_error();
    // Plain strings cannot form a cycle, and millions of tuples would slow the garbage collector.
    if (PyUnicode_CheckExact(word.ptr())) PyObject_GC_UnTrack(pair.ptr());
    results.append(pair);
  }
  return results;
}

const Binding binding([](nb::module_& module) { module.def("with_tags", with_tags); });

}  // namespace
}  // namespace hinshi
