// A model's network, validated and compiled for tagging. docs/how-it-works.md has the picture.
#pragma once

#include <optional>

#include "tagging/feature_template.hpp"
#include "tagging/layers.hpp"
#include "tagging/lexicon.hpp"
#include "tagging/support.hpp"

namespace hinshi {

// A word gets a closer look only while the margin of its best tags is small.
enum Look : uint8_t { kGlance, kFirstLook, kSecondLook, kLookCount };

// From a word's attributes to its values, and on to the rows that it gives its neighbours.
struct WordPart {
  struct Source {
    Attribute attribute;
    size_t offset;  // where its rows are added in the values
    Table table;
  };

  std::vector<Source> sources;
  Array<float> boundary;  // the values of the places before and after a sentence
  size_t width = 0;

  // Without these layers, the values are layer 1's rows themselves.
  bool has_layers = false;
  Activation input, values;
  Layer mix;
  Dense unmix, window_rows, linear_rows;
  Table direct_rows;  // what the commonest words, by kLower, add to their rows of layer 1
};

struct SparsePart {
  // What has to be known before a feature can be looked up.
  std::vector<FeatureTemplate> of_one_word, of_several_words, of_history;
  Table weights;
  KeyIndex ambiguous_forms;
  Array<Key> ambiguity_classes;

  bool needs_attributes() const { return !of_several_words.empty() || !of_history.empty(); }
};

struct LookLayers {
  std::vector<Layer> layers;
  Dense output;
  int32_t margin = 0;  // words with a smaller one get this look
};

struct SecondLook : LookLayers {
  size_t hidden_radius = 0, values_radius = 0;
};

// The start of the record that holds all that depends on one word alone.
struct RecordHead {
  static RecordHead of(const uint8_t* record) {
    RecordHead head;
    std::memcpy(&head, record, sizeof head);
    return head;
  }

  uint32_t constraint;

  // Where a glance sees the word alone, its verdict.
  Pair pair;  // kNoPair if no lead would do
  uint16_t lead;
  QueryScale query;
};

// Where the rest of a record is.
struct RecordLayout {
  SupportRows support;
  WindowRows linear, window;
  size_t values_at, attributes_at, size;
};

class Network {
 public:
  explicit Network(const Tensors& tensors);
  Network(const Network&) = delete;

  size_t hidden_units() const {
    return (first.layers.empty() ? first_pooling : first.layers.back().activation).units();
  }

  bool glance_sees_one_word() const {
    return record.linear.radius == 0 && !sparse.needs_attributes();
  }

  Ranking rank(const Kernels& kernels, const int16_t* scores) const {
    return kernels.rank(scores, tags.size(kUpos), tags.size(kXpos));
  }

  // The best tags if they lead by `margin`, and otherwise kNoPair. A lead says nothing where
  // they are no pair, or where a lexicon may forbid them. No branch: it is a coin toss.
  Pair sure_pair(Ranking ranking, int32_t margin, uint32_t constraint) const {
    const bool is_unsure = (ranking.margin < margin) | (constraint != Lexicon::kUnconstrained);
    return pair_of_[ranking.upos * tags.size(kXpos) + ranking.xpos] | kNoPair * is_unsure;
  }

  const TagSet tags;
  // Scores, UPOS then XPOS, and layer 1's sums are 16-bit integers: the real values times a gain.
  const size_t score_count;
  const float score_gain, window_gain;
  const Array<float> temperatures;  // for each Look

  WordPart word;
  SparsePart sparse;
  std::optional<Support> support;
  Activation first_pooling;
  LookLayers first;
  std::optional<SecondLook> second;
  RecordLayout record;

  size_t reach = 0;   // how far to a side any part looks
  size_t widest = 0;  // of all layers' inputs and outputs

 private:
  size_t read_radius(const Tensors& tensors, const std::string& name);
  void read_first_look(const Tensors& tensors);
  void read_second_look(const Tensors& tensors);
  void read_look(const Tensors& tensors, const std::string& name, size_t inputs, size_t from_layer,
                 LookLayers& look);
  void read_word_part(const Tensors& tensors);
  void read_support(const Tensors& tensors);
  void read_sparse_part(const Tensors& tensors);
  void lay_out_record();

  std::vector<Pair> pair_of_;
  std::vector<int16_t> score_bias_, window_bias_;
};

}  // namespace hinshi
