// What the binding files share.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

#include "core/utf8.hpp"

namespace hinshi {

namespace nb = nanobind;

// A str's UTF-8, lone surrogates included: a view of the str itself, or else of `buffer`.
// Python's own conversion would refuse surrogates, and leave a copy behind in the str.
inline std::string_view utf8_of(PyObject* text, std::string& buffer) {
  const auto length = static_cast<size_t>(PyUnicode_GET_LENGTH(text));
  const void* data = PyUnicode_DATA(text);
  if (PyUnicode_IS_ASCII(text)) return {static_cast<const char*>(data), length};
  const int kind = PyUnicode_KIND(text);
  buffer.resize(length * (kind == PyUnicode_4BYTE_KIND ? 4 : kind + 1));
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
  // Python's decoder allocates up to three times for a word beyond ASCII.
  constexpr size_t kMaxWordBytes = 32;
  PyObject* text;
  if (utf8.size() <= kMaxWordBytes) {
    Py_UCS4 characters[kMaxWordBytes];
    Py_ssize_t length = 0;
    for (size_t at = 0; at < utf8.size();) characters[length++] = next_character(utf8, at);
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

// The bytes of a Python object, which stay where they are while this lasts. It needs the GIL.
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

// Each binding file defines one of these, and the module runs them all.
struct Binding {
  explicit Binding(void (*define)(nb::module_&)) : define(define), next(first) { first = this; }

  void (*define)(nb::module_&);
  const Binding* next;
  static inline const Binding* first = nullptr;
};

}  // namespace hinshi
