// Binds a user's lexicon. hinshi.lexicon parses the entries, and adds them to EntryTables.
#include "tagging/lexicon.hpp"

#include <nanobind/stl/vector.h>

#include "bindings/bindings.hpp"

namespace hinshi {
namespace {

// Adds an entry. Returns the constraint of the word's previous entry, or 0 if it had none.
uint32_t add(EntryTable& table, nb::str word, uint32_t constraint, nb::str lemma) {
  std::string word_buffer;
  std::string lemma_buffer;
  const auto previous =
      table.add(utf8_of(word.ptr(), word_buffer), constraint, utf8_of(lemma.ptr(), lemma_buffer));
  return previous ? previous->constraint : Lexicon::kUnconstrained;
}

nb::list entries_of(const EntryTable& table) {
  nb::list entries;
  table.for_each([&](const EntryTable::Entry& entry) {
    entries.append(nb::make_tuple(str_of(entry.word), entry.constraint, str_of(entry.lemma)));
  });
  return entries;
}

const Binding binding([](nb::module_& module) {
  module.def("is_symbol_word", [](nb::str word) {
    std::string buffer;
    return is_symbol_word(utf8_of(word.ptr(), buffer));
  });

  nb::class_<EntryTable>(module, "EntryTable")
      .def(nb::init<>())
      .def("add", add)
      .def("__len__", &EntryTable::size);

  nb::class_<Lexicon>(module, "Lexicon")
      .def("__init__",
           [](Lexicon* lexicon, size_t analysis_count,
              const std::vector<std::vector<Analysis>>& constraints, EntryTable& tags,
              EntryTable& lemmas, uint32_t proper_nouns, const Tensors& model) {
             new (lexicon) Lexicon(analysis_count, constraints, std::exchange(tags, {}),
                                   std::exchange(lemmas, {}), proper_nouns,
                                   NormalForm(model, NormalForm::Rules::kStandard));
             lexicon->add_symbols(model);
           })
      .def("tags", [](const Lexicon& lexicon) { return entries_of(lexicon.tags()); })
      .def("lemmas", [](const Lexicon& lexicon) { return entries_of(lexicon.lemmas()); })
      .def("__contains__", [](const Lexicon& lexicon, nb::str word) {
        std::string buffer;
        return lexicon.contains(utf8_of(word.ptr(), buffer));
      });
});

}  // namespace
}  // namespace hinshi
