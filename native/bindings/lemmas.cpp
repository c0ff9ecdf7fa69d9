// Binds the lemmatizer and its parts. Training uses them to check what it learns.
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

Key numbers_key(uint64_t seed, const std::vector<uint64_t>& numbers) {
  Hash hash(seed);
  for (const uint64_t number : numbers) hash.add(number);
  return hash.finish();
}

// Returns the word as it is looked up, the word as it is written, and its shape. Returns None if
// the word is too long.
nb::object read_spelling(const Orthography& orthography, nb::str form) {
  std::string buffer;
  std::string keys;
  std::string written;
  Spelling word;
  if (!word.read(utf8_of(form.ptr(), buffer), orthography)) return nb::none();
  for (size_t index = 0; index < word.size; ++index) {
    append_character(keys, word.keys[index]);
    append_character(written, word.written[index]);
  }
  return nb::make_tuple(str_of(keys), str_of(written), int(word.shape));
}

nb::list guesses(const Lemmatizer& lemmatizer, nb::str form, Analysis analysis) {
  std::string buffer;
  nb::list results;
  for (const auto& guess : lemmatizer.guesses(utf8_of(form.ptr(), buffer), analysis)) {
    results.append(nb::make_tuple(str_of(guess.lemma), guess.log_probability, guess.bonus));
  }
  return results;
}

// `names` has the UPOS, XPOS and features of each word of the sentence.
NeighbourFeatures features_of_word(nb::handle forms,
                                   const std::vector<std::array<std::string, 3>>& names,
                                   size_t word) {
  const Sentences words = tagged_sentence(forms, names.size());
  if (word >= names.size() || names.size() > UINT16_MAX) throw nb::index_error("no such word");
  // Give each word an analysis of its own.
  std::vector<NeighbourTag> tags;
  for (const auto& [upos, xpos, feats] : names) tags.emplace_back(upos, xpos, feats);
  std::vector<Analysis> analyses(names.size());
  std::iota(analyses.begin(), analyses.end(), Analysis{0});
  return neighbour_features({words, analyses.data(), 0, word, names.size()}, tags,
                            Orthography(NormalForm()));
}

nb::list lemmas_of_sentence(const BatchLemmatizer& lemmatizer, nb::handle forms,
                            const std::vector<Analysis>& analyses) {
  for (const Analysis analysis : analyses) {
    if (analysis >= lemmatizer.analysis_count()) throw nb::index_error("no such analysis");
  }
  const Sentences words = tagged_sentence(forms, analyses.size());
  nb::list lemmas;
  for (size_t word = 0; word < analyses.size(); ++word) {
    std::string lemma;
    lemmatizer.append_lemma(words, analyses.data(), 0, word, analyses.size(), lemma);
    lemmas.append(str_of(lemma));
  }
  return lemmas;
}

const Binding binding([](nb::module_& module) {
  module.def("numbers_key", numbers_key);
  module.def("neighbour_features", features_of_word);

  nb::class_<Orthography>(module, "Orthography")
      .def(nb::init<const Tensors&>())
      .def("read", read_spelling);

  nb::class_<Lemmatizer>(module, "LemmaGuesser")
      .def("__init__",
           [](Lemmatizer* self, const Tensors& tensors) {
             new (self) Lemmatizer(tensors, TagSet(tensors));
           })
      .def("guesses", guesses);

  nb::class_<BatchLemmatizer>(module, "Lemmatizer")
      .def("__init__",
           [](BatchLemmatizer* self, const Tensors& tensors) {
             new (self) BatchLemmatizer(tensors, TagSet(tensors), /*lexicon=*/nullptr);
           })
      .def("lemmas", lemmas_of_sentence);
});

}  // namespace
}  // namespace hinshi
