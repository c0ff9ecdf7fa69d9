// Helpers that all binding files use: conversions of strings and buffers, and registration.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

#include "core/utf8.hpp"

namespace hinshi {

namespace nb = nanobind;

// Returns the UTF-8 of a str, as a view of the str itself or of `buffer`. Python's own conversion
// would reject lone surrogates, and would keep a copy inside the str.
inline std::string_view utf8_of(PyObject* text, std::string& buffer) {
  const auto length = static_cast<size_t>(PyUnicode_GET_LENGTH(text));
  const void* data = PyUnicode_DATA(text);
  if (PyUnicode_IS_ASCII(text)) return {static_cast<const char*>(data), length};
  const int kind = PyUnicode_KIND(text);
  // A character of 1, 2 or 4 bytes in Python takes at most 2, 3 or 4 bytes in UTF-8.
  const size_t max_bytes = kind == PyUnicode_4BYTE_KIND ? kMaxCharacterBytes : kind + 1;
  buffer.resize(length * max_bytes);
  char* end = buffer.data();
  const auto write = [&](const auto* characters) {
    for (size_t i = 0; i < length; ++i) end = write_character(characters[i], end);
  };
  if (kind == PyUnicode_1BYTE_KIND) write(static_cast<const Py_UCS1*>(data));
  if (kind == PyUnicode_2BYTE_KIND) write(static_cast<const Py_UCS2*>(data));
  if (kind == PyUnicode_4BYTE_KIND) write(static_cast<const Py_UCS4*>(data));
  return {buffer.data(), static_cast<size_t>(end - buffer.data())};
}

inline nb::str str_of(std::string_view utf8) {
  // Decode short words here, since Python's decoder allocates up to three times for one beyond
  // ASCII.
  constexpr size_t kMaxWordBytes = 32;
  PyObject* text;
  if (utf8.size() <= kMaxWordBytes) {
    Py_UCS4 characters[kMaxWordBytes];
    Py_ssize_t length = 0;
    for (size_t position = 0; position < utf8.size();) {
      characters[length++] = next_character(utf8, position);
    }
    text = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, characters, length);
  } else {
    text = PyUnicode_DecodeUTF8(utf8.data(), utf8.size(), "surrogatepass");
  }
  if (!text) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

template <class Values>
nb::bytes bytes_of(const Values& values) {
  return nb::bytes(values.data(), values.size() * sizeof(*values.data()));
}

template <class Bytes>
std::string_view view_of(const Bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

// Holds the buffer of a Python object, so that its bytes stay in place. Constructing and destroying
// it needs the GIL.
class HeldBuffer {
 public:
  explicit HeldBuffer(nb::handle owner) {
    if (PyObject_GetBuffer(owner.ptr(), &view_, PyBUF_SIMPLE)) throw nb::python_error();
    bytes = {static_cast<const char*>(view_.buf), static_cast<size_t>(view_.len)};
  }
  HeldBuffer(const HeldBuffer&) = delete;
  ~HeldBuffer() { PyBuffer_Release(&view_); }

  std::string_view bytes;

 private:
  Py_buffer view_;
};

// Each binding file defines one static Binding. They form a linked list, which module.cpp runs.
struct Binding {
  explicit Binding(void (*define)(nb::module_&)) : define(define), next(first) { first = this; }

  void (*define)(nb::module_&);
  const Binding* next;
  static inline const Binding* first = nullptr;
};

}  // namespace hinshi
