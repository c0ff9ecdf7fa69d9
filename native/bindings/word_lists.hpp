// Converts Python's lists of words to the engine's Sentences.
#pragma once

#include <algorithm>

#include "bindings/bindings.hpp"
#include "core/prefetch.hpp"
#include "core/sentences.hpp"

namespace hinshi {

// Adds a sentence. For an argument of the wrong type, it raises a TypeError that says what to pass.
inline void add_sentence(nb::handle words, Sentences& sentences) {
  nb::object listed;
  if (!PyList_Check(words.ptr()) && !PyTuple_Check(words.ptr())) {
    if (PyUnicode_Check(words.ptr())) {
      throw nb::type_error(
          "a sentence must be a list of words, not a string: pass ['Dogs', 'bark'] to tag(), "
          "[['Dogs', 'bark']] to tag_batch(), or raw text to tag_text()");
    }
    if (PyBytes_Check(words.ptr()) || !nb::isinstance<nb::iterable>(words)) {
      PyErr_Format(PyExc_TypeError, "a sentence must be a list of str, not %s",
                   Py_TYPE(words.ptr())->tp_name);
      throw nb::python_error();
    }
    listed = nb::list(words);
    words = listed;
  }
  PyObject** items = PySequence_Fast_ITEMS(words.ptr());
  const Py_ssize_t count = PySequence_Fast_GET_SIZE(words.ptr());
  constexpr Py_ssize_t kMaxPrefetchedWords = 64;
  for (Py_ssize_t i = 0; i < std::min(count, kMaxPrefetchedWords); ++i) prefetch(items[i]);
  std::string buffer;
  for (Py_ssize_t i = 0; i < count; ++i) {
    if (!PyUnicode_Check(items[i])) {
      PyErr_Format(PyExc_TypeError,
                   "word %zd of a sentence is of type %s: pass each word as a str, and a list of "
                   "sentences to tag_batch()",
                   i, Py_TYPE(items[i])->tp_name);
      throw nb::python_error();
    }
    sentences.add_word(utf8_of(items[i], buffer));
  }
  sentences.end_sentence();
}

}  // namespace hinshi
