// Defines the module hinshi._native, and binds a model's tensors. src/hinshi/_native.pyi describes
// everything that the module has.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdlib>

#include "bindings/bindings.hpp"
#include "core/hash.hpp"
#include "core/tensors.hpp"

using namespace hinshi;

namespace {

// glibc returns free memory to the system when there is twice as much as the largest block that it
// has seen freed. Freeing one large block raises that threshold. Without this, each block of output
// would cause hundreds of page faults, which take a third as long as tagging it.
void raise_trim_threshold() {
  constexpr size_t kLargeBlockBytes = 4 << 20;
  void* volatile block = std::malloc(kLargeBlockBytes);
  std::free(block);
}

// If `whole` is given, `data` must be a view of it, and is not copied. `whole` must then never
// change.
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
  // A tagger in a global variable or a daemon thread is still alive at exit, which is not a leak.
  nb::set_leak_warnings(false);
  raise_trim_threshold();
  nb::exception<ModelError>(module, "ModelError", PyExc_ValueError);

  nb::class_<Tensors>(module, "Tensors", nb::is_weak_referenceable())
      .def(nb::init<>())
      .def("__contains__", &Tensors::has)
      .def("add", add_tensor, "name"_a, "kind"_a, "shape"_a, "data"_a, "whole"_a = nb::none())
      .def("strings", &Tensors::strings)
      .def("unread",
           [](const Tensors& tensors) {
             std::vector<std::string> names;
             for (const auto& [name, tensor] : tensors.entries()) {
               if (!tensor.was_read) names.push_back(name);
             }
             return names;
           })
      .def("entries", [](const Tensors& tensors) {
        nb::list entries;
        for (const auto& [name, tensor] : tensors.entries()) {
          const nb::bytes data(tensor.data.get(), tensor.bytes);
          entries.append(nb::make_tuple(name, tensor.type, tensor.shape, data));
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
