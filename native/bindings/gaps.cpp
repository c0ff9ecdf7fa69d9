// What training needs to learn a `GapScorer`. Arrays are returned as bytes.
#include "bindings/bindings.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

std::vector<Unit> units_of(const Alphabet& alphabet, const nb::bytes& bytes) {
  const std::string_view text = view_of(bytes);
  if (text.size() > UINT32_MAX) throw nb::value_error("expected under 4 GB");
  std::vector<Unit> units;
  size_t at = 0;
  skip_blanks(text, at);
  alphabet.read(text, at, SIZE_MAX, units);
  return units;
}

// For each run of two units or more between blanks: its hash, and that of its start if it is long.
nb::bytes word_hashes(const Alphabet& alphabet, const nb::bytes& words) {
  const std::vector<Unit> units = units_of(alphabet, words);
  std::vector<uint64_t> rows;
  for (size_t first = 0, end = 0; first < units.size(); first = ++end) {
    Hash hash;
    uint64_t start = 0;
    for (; end < units.size() && !units[end].is_blank(); ++end) {
      if (end - first == GapFeatures::kShortWord) start = hash.state();
      hash.add(units[end].key);
    }
    if (end - first > 1 && end - first <= GapFeatures::kLongestWord)
      rows.insert(rows.end(), {hash.state(), start});
  }
  return bytes_of(rows);
}

// The hash of each listed word, wherever it stands in the text, even as part of another.
nb::bytes word_matches(const Alphabet& alphabet, const WordList& words, const nb::bytes& text) {
  const std::vector<Unit> units = units_of(alphabet, text);
  std::vector<uint64_t> hashes;
  find_words(
      words, units.size(), [&](size_t at) { return at < units.size() ? units[at].key : kNoKey; },
      [&](size_t, size_t, const Hash& hash, int rank) {
        if (rank) hashes.push_back(hash.state());
      });
  return bytes_of(hashes);
}

// For each unit: its offset, the prior of the gap before it (0 if that is a boundary whatever its
// score), and its features.
nb::bytes gap_examples(const Alphabet& alphabet, const WordList& words, const nb::bytes& text) {
  const std::vector<Unit> units = units_of(alphabet, text);
  const GapFeatures features(units, words);
  std::vector<uint32_t> rows;
  rows.reserve(units.size() * (2 + GapFeatures::kCount));
  for (size_t at = 0; at < units.size(); ++at) {
    const bool is_open = at > 0 && !units[at - 1].stands_alone() && !units[at].stands_alone();
    rows.insert(rows.end(), {units[at].start, uint32_t(is_open ? features.prior(at) : 0)});
    const auto keys = features.at(at);
    rows.insert(rows.end(), keys.begin(), keys.end());
  }
  return bytes_of(rows);
}

const Binding binding([](nb::module_& module) {
  nb::class_<WordList>(module, "WordList").def(nb::init<const Tensors&>());
  nb::class_<Alphabet>(module, "Alphabet")
      .def(nb::init<const Tensors&>())
      .def("word_hashes", word_hashes)
      .def("word_matches", word_matches)
      .def("gap_examples", gap_examples);
  module.attr("GAP_EXAMPLE_SIZE") = 2 + GapFeatures::kCount;
});

}  // namespace
}  // namespace hinshi
