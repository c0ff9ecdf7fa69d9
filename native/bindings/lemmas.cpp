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

  nb::class_<Orthography>(module, "Orthography")
      .def(nb::init<const Tensors&>())
      // The word as it is looked up, as it is written, and its shape. None if it is too long.
      .def("read", [](const Orthography& orthography, nb::str form) -> nb::object {
        std::string buffer, keys, written;
        Spelling word;
        if (!word.read(utf8_of(form.ptr(), buffer), orthography)) return nb::none();
        for (size_t at = 0; at < word.size; ++at) {
          append_character(keys, word.keys[at]);
          append_character(written, word.written[at]);
        }
        return nb::make_tuple(str_of(keys), str_of(written), int(word.shape));
      });

  nb::class_<Lemmatiser>(module, "LemmaGuesser")
      .def("__init__",
           [](Lemmatiser* self, const Tensors& tensors) {
             new (self) Lemmatiser(tensors, TagSet(tensors));
           })
      .def("guesses", [](const Lemmatiser& self, nb::str form, Analysis analysis) {
        std::string buffer;
        nb::list found;
        for (const auto& guess : self.guesses(utf8_of(form.ptr(), buffer), analysis)) {
          found.append(nb::make_tuple(str_of(guess.lemma), guess.log_probability, guess.bonus));
        }
        return found;
      });

  module.def(
      "neighbour_features",
      [](nb::handle forms, const std::vector<std::array<std::string, 3>>& names, size_t word) {
        const Sentences words = tagged_sentence(forms, names.size());
        if (word >= names.size() || names.size() > UINT16_MAX)
          throw nb::index_error("no such word");
        std::vector<NeighbourTag> tags;
        for (const auto& [upos, xpos, feats] : names) tags.emplace_back(upos, xpos, feats);
        std::vector<Analysis> analyses(names.size());
        std::iota(analyses.begin(), analyses.end(), Analysis{0});
        return neighbour_features({words, analyses.data(), 0, word, names.size()}, tags,
                                  Orthography(NormalForm()));
      });

  nb::class_<BatchLemmatiser>(module, "Lemmatizer")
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
