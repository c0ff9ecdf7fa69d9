#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/bindings.hpp"
#include "core/hash.hpp"
#include "core/tensors.hpp"

using namespace hinshi;

NB_MODULE(_native, module) {
  // A tagger in a global, or in a daemon thread, is still alive at exit by design.
  nb::set_leak_warnings(false);
  nb::exception<ModelError>(module, "ModelError", PyExc_ValueError);

  nb::class_<Tensors>(module, "Tensors")
      .def(nb::init<>())
      .def("add",
           [](Tensors& tensors, const std::string& name, const std::string& type,
              const std::vector<size_t>& shape, nb::handle data) {
             Py_buffer view;
             if (PyObject_GetBuffer(data.ptr(), &view, PyBUF_SIMPLE)) throw nb::python_error();
             const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> held(&view, PyBuffer_Release);
             tensors.add(name, type, shape, {static_cast<char*>(view.buf), size_t(view.len)});
           })
      .def("strings", &Tensors::strings)
      .def("unread",
           [](const Tensors& tensors) {
             std::vector<std::string> names;
             for (const auto& [name, entry] : tensors.entries()) {
               if (!entry.was_read) names.push_back(name);
             }
             return names;
           })
      .def("entries", [](const Tensors& tensors) {
        nb::list entries;
        for (const auto& [name, entry] : tensors.entries()) {
          const nb::bytes data(entry.data.get(), entry.bytes);
          entries.append(nb::make_tuple(name, entry.type, entry.shape, data));
        }
        return entries;
      });

  module.def("text_key", [](nb::str text) {
    std::string buffer;
    return text_key(utf8_of(text.ptr(), buffer));
  });

  for (const Binding* binding = Binding::first; binding; binding = binding->next) {
    binding->define(module);
  }
}
