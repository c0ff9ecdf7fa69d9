// Binds the normal form, so that training normalizes words exactly as tagging does.
#include "core/normal_form.hpp"

#include "bindings/bindings.hpp"

namespace hinshi {
namespace {

const Binding binding([](nb::module_& module) {
  nb::class_<NormalForm>(module, "NormalForm")
      .def(nb::init<>())
      // This gives the normal form that the model's network uses.
      .def("__init__",
           [](NormalForm* self, const Tensors& tensors) {
             new (self) NormalForm(tensors, NormalForm::Rules::kFormat2Tags);
           })
      .def("of", [](const NormalForm& normal_form, nb::str word) {
        std::string bytes;
        std::string buffer;
        return str_of(normal_form.of(utf8_of(word.ptr(), bytes), buffer));
      });
});

}  // namespace
}  // namespace hinshi
