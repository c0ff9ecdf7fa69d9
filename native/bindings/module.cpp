#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdlib>

#include "bindings/bindings.hpp"
#include "core/hash.hpp"
#include "core/tensors.hpp"

using namespace hinshi;

namespace {

// glibc returns freed memory to the system once there is twice as much as the largest block that it
// has freed. With no larger ones than our own, each block of output would cost hundreds of page
// faults, and a third of the time of tagging it.
void free_a_large_block() {
  void* volatile block = std::malloc(4 << 20);
  std::free(block);
}

// If `data` is a view of `whole`, which must never change, it is not copied.
void add_tensor(Tensors& tensors, const std::string& name, const std::string& type,
                const std::vector<size_t>& shape, nb::handle data, nb::handle whole) {
  const HeldBuffer part(data);
  if (whole.is_none()) return tensors.add(name, type, shape, part.bytes);
  const auto held = std::make_shared<const HeldBuffer>(whole);
  tensors.add_part(name, type, shape, part.bytes, {held, &held->bytes});
}

}  // namespace

NB_MODULE(_native, module) {
  using namespace nb::literals;
  // A tagger in a global, or in a daemon thread, is still alive at exit by design.
  nb::set_leak_warnings(false);
  free_a_large_block();
  nb::exception<ModelError>(module, "ModelError", PyExc_ValueError);

  nb::class_<Tensors>(module, "Tensors", nb::is_weak_referenceable())
      .def(nb::init<>())
      .def("__contains__", &Tensors::has)
      .def("add", add_tensor, "name"_a, "kind"_a, "shape"_a, "data"_a, "whole"_a = nb::none())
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
