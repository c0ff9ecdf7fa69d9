#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <numeric>

#include "bindings/word_lists.hpp"
#include "lemmas/batch.hpp"

namespace hinshi {
namespace {

Sentences tagged_sentence(nb::handle forms, size_t tag_count) {
  Sentences words;
  add_sentence(forms, words);
  if (words.word_count() != tag_count) throw nb::value_error("expected an analysis for each word");
  return words;
}

const Binding binding([](nb::module_& module) {
  module.def("numbers_key", [](uint64_t seed, const std::vector<uint64_t>& numbers) {
    Hash hash(seed);
    for (const uint64_t number : numbers) hash.add(number);
    return hash.finish();
  });

  // Unlike NFC, this replaces no single character, just as tagging does not.
  module.def("compose_accents", [](nb::str text) {
    std::string buffer, result;
    const std::string_view bytes = utf8_of(text.ptr(), buffer);
    std::u32string letters;
    for (size_t at = 0; at < bytes.size();) {
      const char32_t c = next_character(bytes, at);
      const char32_t both = letters.empty() ? 0 : composed(letters.back(), c);
      if (both) letters.pop_back();
      letters.push_back(both ? both : c);
    }
    for (const char32_t c : letters) append_character(result, c);
    return str_of(result);
  });

  module.def("neighbour_features", [](nb::handle forms,
                                      const std::vector<std::array<std::string, 3>>& names,
                                      size_t word) {
    const Sentences words = tagged_sentence(forms, names.size());
    if (word >= names.size() || names.size() > UINT16_MAX) throw nb::index_error("no such word");
    std::vector<NeighbourTag> tags;
    for (const auto& [upos, xpos, feats] : names) tags.emplace_back(upos, xpos, feats);
    std::vector<Analysis> analyses(names.size());
    std::iota(analyses.begin(), analyses.end(), Analysis{0});
    return neighbour_features({words, analyses.data(), 0, word, names.size()}, tags, NormalForm());
  });

  nb::class_<BatchLemmatiser>(module, "Lemmatiser")
      .def("__init__",
           [](BatchLemmatiser* self, const Tensors& tensors) {
             new (self) BatchLemmatiser(tensors, TagSet(tensors), nullptr);
           })
      .def("lemmas", [](const BatchLemmatiser& self, nb::handle forms,
                        const std::vector<Analysis>& analyses) {
        for (const Analysis analysis : analyses) {
          if (analysis >= self.analysis_count()) throw nb::index_error("no such analysis");
        }
        const Sentences words = tagged_sentence(forms, analyses.size());
        nb::list list;
        for (size_t word = 0; word < analyses.size(); ++word) {
          std::string lemma;
          self.append_lemma(words, analyses.data(), 0, word, analyses.size(), lemma);
          list.append(str_of(lemma));
        }
        return list;
      });
});

}  // namespace
}  // namespace hinshi
