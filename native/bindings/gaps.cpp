// Binds what training needs to learn a GapScorer. Arrays are returned as bytes.
#include "bindings/bindings.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// The number of 32-bit values in a row of `gap_examples`.
constexpr size_t kGapExampleSize = 2 + GapFeatures::kCount;

std::vector<Unit> units_of(const Alphabet& alphabet, const nb::bytes& bytes) {
  const std::string_view text = view_of(bytes);
  if (text.size() > UINT32_MAX) throw nb::value_error("expected under 4 GB");
  std::vector<Unit> units;
  size_t index = 0;
  skip_blanks(text, index);
  alphabet.read(text, index, SIZE_MAX, units);
  return units;
}

// Returns two 64-bit hashes for each word of two or more units, in a list that is separated by
// blanks. The first is the word's. The second is that of a long word's first units, or else 0.
nb::bytes word_hashes(const Alphabet& alphabet, const nb::bytes& words) {
  const std::vector<Unit> units = units_of(alphabet, words);
  std::vector<uint64_t> rows;
  for (size_t first = 0; first < units.size();) {
    Hash hash;
    uint64_t prefix_hash = 0;
    size_t end = first;
    for (; end < units.size() && !units[end].is_blank(); ++end) {
      if (end - first == GapFeatures::kMaxShortWordUnits) prefix_hash = hash.state();
      hash.add(units[end].key);
    }
    if (end - first > 1 && end - first <= GapFeatures::kMaxWordUnits) {
      rows.insert(rows.end(), {hash.state(), prefix_hash});
    }
    first = end + 1;
  }
  return bytes_of(rows);
}

// Returns a hash for each occurrence of a listed word in the text, even inside another word.
nb::bytes word_matches(const Alphabet& alphabet, const WordList& words, const nb::bytes& text) {
  const std::vector<Unit> units = units_of(alphabet, text);
  std::vector<uint64_t> hashes;
  find_words(
      words, units.size(),
      [&](size_t index) { return index < units.size() ? units[index].key : kNoKey; },
      [&](size_t, size_t, const Hash& hash, int rank) {
        if (rank) hashes.push_back(hash.state());
      });
  return bytes_of(hashes);
}

// Returns a row for each unit: its byte offset, the prior of the gap before it, and its features.
// The prior is 0 if the gap is a boundary whatever its score.
nb::bytes gap_examples(const Alphabet& alphabet, const WordList& words, const nb::bytes& text) {
  const std::vector<Unit> units = units_of(alphabet, text);
  const GapFeatures features(units, words);
  std::vector<uint32_t> rows;
  rows.reserve(units.size() * kGapExampleSize);
  for (size_t index = 0; index < units.size(); ++index) {
    const bool is_scored =
        index > 0 && !units[index - 1].stands_alone() && !units[index].stands_alone();
    rows.insert(rows.end(), {units[index].start, uint32_t(is_scored ? features.prior(index) : 0)});
    const auto keys = features.at(index);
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
  module.attr("GAP_EXAMPLE_SIZE") = kGapExampleSize;
});

}  // namespace
}  // namespace hinshi
