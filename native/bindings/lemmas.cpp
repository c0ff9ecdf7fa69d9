#include <nanobind/stl/vector.h>

#include "bindings/bindings.hpp"
#include "lemmas/lemmatiser.hpp"

namespace hinshi {
namespace {

const Binding binding([](nb::module_& module) {
  module.def("numbers_key", [](uint64_t seed, const std::vector<uint64_t>& numbers) {
    Hash hash(seed);
    for (const uint64_t number : numbers) hash.add(number);
    return hash.finish();
  });

  nb::class_<Lemmatiser>(module, "Lemmatiser")
      .def("__init__",
           [](Lemmatiser* self, const Tensors& tensors) {
             new (self) Lemmatiser(tensors, TagSet(tensors));
           })
      .def("lemma", [](const Lemmatiser& lemmatiser, nb::str form, Analysis analysis) {
        if (analysis >= lemmatiser.analysis_count()) throw nb::index_error("no such analysis");
        std::string buffer, lemma;
        lemmatiser.append_lemma(utf8_of(form.ptr(), buffer), analysis, lemma);
        return str_of(lemma);
      });
});

}  // namespace
}  // namespace hinshi
