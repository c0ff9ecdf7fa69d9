// Binds the engine's feature extraction, so that training computes exactly the same features.
#include <nanobind/ndarray.h>

#include "bindings/word_lists.hpp"
#include "tagging/block.hpp"
#include "tagging/stages/feature_template.hpp"

namespace hinshi {
namespace {

template <class T>
using Matrix = nb::ndarray<T, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
template <class T>
using Vector = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Writes a row of attribute keys for each word.
void write_attributes(nb::handle words, const NormalForm& normal_form, Matrix<Key> out) {
  Sentences sentences;
  add_sentence(words, sentences);
  if (out.shape(0) != sentences.word_count() || out.shape(1) != kAttributeCount) {
    throw nb::value_error("expected a row for each word");
  }
  for (size_t word = 0; word < sentences.word_count(); ++word) {
    const Attributes attributes = attributes_of(sentences.word(word), normal_form);
    std::copy(attributes.begin(), attributes.end(), out.data() + word * kAttributeCount);
  }
}

// Writes a row of sparse feature keys for each word. `neighbours` has a row for each word too, with
// the indexes into `attributes` of a window around it.
void write_features(const Tensors& tensors, Matrix<const Key> attributes,
                    Matrix<const int64_t> neighbours, Matrix<Key> out) {
  const auto templates = read_templates(tensors);
  if (attributes.shape(1) != kAttributeCount || out.shape(0) != neighbours.shape(0) ||
      out.shape(1) != templates.size()) {
    throw nb::value_error("the shapes do not match");
  }
  const size_t window_size = neighbours.shape(1);
  Key* key = out.data();
  for (size_t word = 0; word < out.shape(0); ++word) {
    const auto attributes_at = [&](int offset) {
      const size_t position = window_size / 2 + offset;
      const size_t row = position < window_size ? neighbours(word, position) : SIZE_MAX;
      if (row >= attributes.shape(0)) throw nb::index_error("a template reaches past the window");
      return attributes.data() + row * kAttributeCount;
    };
    for (const FeatureTemplate& feature : templates) *key++ = feature.key(attributes_at);
  }
}

// Writes the key in the table of settled analyses for each word and its pair. `words` has indexes
// into `attributes`.
void write_settled_keys(Matrix<const Key> attributes, Vector<const int64_t> words,
                        Vector<const int64_t> pairs, Vector<Key> out) {
  if (attributes.shape(1) != kAttributeCount || words.size() != out.size() ||
      pairs.size() != out.size()) {
    throw nb::value_error("the shapes do not match");
  }
  for (size_t index = 0; index < out.size(); ++index) {
    if (size_t(words(index)) >= attributes.shape(0)) throw nb::index_error("no such word");
    Attributes word;
    std::copy_n(&attributes(words(index), 0), kAttributeCount, word.begin());
    out(index) = SettledAnalyses::entry_key(SettledAnalyses::word_key(word), Pair(pairs(index)));
  }
}

const Binding binding([](nb::module_& module) {
  using namespace nb::literals;
  nb::list names;
  for (const char* name : kAttributeNames) names.append(name);
  module.attr("ATTRIBUTES") = nb::tuple(names);
  module.attr("BOUNDARY_KEY") = kBoundaryKey;
  module.attr("UNSEEN_KEY") = kUnseenKey;
  module.attr("FIRST_TAG_KEY") = kFirstTagKey;
  module.attr("MAX_REACH") = kMaxReach;
  module.attr("MAX_PIECE_WORDS") = kMaxPieceWords;
  module.attr("PIECE_OVERLAP") = kPieceOverlap;
  module.attr("LANES") = kLanes;
  module.attr("GATE_RADIUS") = kGateRadius;
  module.attr("GATE_WIDTH") = kGateWidth;
  module.def("write_attributes", write_attributes, "words"_a, "normal_form"_a, "out"_a.noconvert());
  module.def("write_settled_keys", write_settled_keys, "attributes"_a, "words"_a, "pairs"_a,
             "out"_a.noconvert());
  module.def("write_features", write_features, "tensors"_a, "attributes"_a, "neighbours"_a,
             "out"_a.noconvert());
});

}  // namespace
}  // namespace hinshi
