// The engine's own feature extraction, for training.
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

// `neighbours` has a row for each word: the rows of `attributes` for a window around it.
void write_features(const Tensors& tensors, Matrix<const Key> attributes,
                    Matrix<const int64_t> neighbours, Matrix<Key> out) {
  const auto templates = read_templates(tensors);
  if (attributes.shape(1) != kAttributeCount || out.shape(0) != neighbours.shape(0) ||
      out.shape(1) != templates.size()) {
    throw nb::value_error("the shapes do not match");
  }
  const size_t places = neighbours.shape(1);
  Key* key = out.data();
  for (size_t word = 0; word < out.shape(0); ++word) {
    const auto attributes_at = [&](int offset) {
      const size_t place = places / 2 + offset;
      const size_t row = place < places ? neighbours(word, place) : SIZE_MAX;
      if (row >= attributes.shape(0)) throw nb::index_error("a template reaches past the window");
      return attributes.data() + row * kAttributeCount;
    };
    for (const FeatureTemplate& feature : templates) *key++ = feature.key(attributes_at);
  }
}

// The key in the table of settled analyses of each word, a row of `attributes`, with its pair.
void write_settled_keys(Matrix<const Key> attributes, Vector<const int64_t> words,
                        Vector<const int64_t> pairs, Vector<Key> out) {
  if (attributes.shape(1) != kAttributeCount || words.size() != out.size() ||
      pairs.size() != out.size()) {
    throw nb::value_error("the shapes do not match");
  }
  for (size_t at = 0; at < out.size(); ++at) {
    if (size_t(words(at)) >= attributes.shape(0)) throw nb::index_error("no such word");
    Attributes word;
    std::copy_n(&attributes(words(at), 0), kAttributeCount, word.begin());
    out(at) = SettledAnalyses::entry_key(SettledAnalyses::word_key(word), Pair(pairs(at)));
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
  module.attr("MAX_REACH") = kLongestReach;
  module.attr("MAX_PIECE_WORDS") = kLongestPiece;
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
