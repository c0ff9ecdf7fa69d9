#include "tagging/network.hpp"

#include <algorithm>
#include <cmath>

namespace hinshi {
namespace {

constexpr float kLeastGain = 1e-3f, kMostGain = 1e9f;

std::vector<int16_t> read_bias(const Tensors& tensors, const std::string& name, size_t width,
                               float gain) {
  const auto values = tensors.vector<float>(name, width);
  std::vector<int16_t> bias(whole_lanes(width));
  for (size_t at = 0; at < width; ++at) {
    const float scaled = std::round(values[at] * gain);
    if (!(std::abs(scaled) <= INT16_MAX)) throw ModelError(name + " is out of range");
    bias[at] = static_cast<int16_t>(scaled);
  }
  return bias;
}

size_t places(const WindowRows& rows) { return 2 * rows.radius + 1; }

}  // namespace

Network::Network(const Tensors& tensors)
    : tags(tensors),
      score_count(tags.size(kUpos) + tags.size(kXpos)),
      score_gain(tensors.scalar("scores.gain", kLeastGain, kMostGain)),
      window_gain(tensors.scalar("window.gain", kLeastGain, kMostGain)),
      temperatures(tensors.vector<float>("scores.temperatures", kLookCount)) {
  require(tags.size(kUpos) <= 4096 && tags.size(kXpos) <= 4096, "there are too many tags");
  pair_of_.assign(tags.size(kUpos) * tags.size(kXpos), kNoPair);
  for (Pair pair = 0; pair < tags.analysis_count(); ++pair) {
    pair_of_[tags.tag(pair, kUpos) * tags.size(kXpos) + tags.tag(pair, kXpos)] = pair;
  }
  for (const float temperature : temperatures) {
    require(temperature > 1e-3f && temperature < 1e3f, "scores.temperatures is out of range");
  }
  score_bias_ = read_bias(tensors, "scores.bias", score_count, score_gain);
  record.linear = {0, 0, read_radius(tensors, "linear.radius"), score_count, score_bias_.data()};
  read_first_look(tensors);
  read_word_part(tensors);
  if (tensors.has("second.layers")) read_second_look(tensors);
  if (tensors.has("sparse.templates")) read_sparse_part(tensors);
  if (tensors.has("support.query.weights")) read_support(tensors);
  lay_out_record();
}

size_t Network::read_radius(const Tensors& tensors, const std::string& name) {
  const size_t radius = tensors.scalar<int32_t>(name, 0, kLongestReach);
  reach = std::max(reach, radius);
  return radius;
}

void Network::read_first_look(const Tensors& tensors) {
  const LayerShape shape = read_shapes(tensors, "first.layers")[0];
  window_bias_ = read_bias(tensors, "window.bias", shape.width(), window_gain);
  record.window = {0, 0, read_radius(tensors, "window.radius"), shape.width(), window_bias_.data()};
  first_pooling = Activation(tensors, "first.0", shape, window_gain);
  read_look(tensors, "first", shape.units, 1, first);
}

void Network::read_second_look(const Tensors& tensors) {
  require(word.has_layers, "a second look needs word values");
  second.emplace();
  second->hidden_radius = read_radius(tensors, "second.hidden_radius");
  second->values_radius = read_radius(tensors, "second.values_radius");
  // The last input is the mean of the sentence's values.
  const size_t inputs = (2 * second->hidden_radius + 1) * hidden_units() +
                        (2 * second->values_radius + 2) * word.width;
  read_look(tensors, "second", inputs, 0, *second);
}

void Network::read_look(const Tensors& tensors, const std::string& name, size_t inputs,
                        size_t from_layer, LookLayers& look) {
  const auto shapes = read_shapes(tensors, name + ".layers");
  for (size_t at = from_layer; at < shapes.size(); ++at) {
    look.layers.emplace_back(tensors, name + "." + std::to_string(at), inputs, shapes[at]);
    widest = std::max({widest, inputs, shapes[at].width()});
    inputs = shapes[at].units;
  }
  look.output = Dense(tensors, name + ".output", inputs, score_count, score_gain);
  const float margin = tensors.scalar<float>(name + ".margin", 0, INFINITY) * score_gain;
  look.margin = static_cast<int32_t>(std::min(margin, 1e6f));
}

void Network::read_word_part(const Tensors& tensors) {
  word.boundary = tensors.vector<float>("word.boundary");
  word.width = word.boundary.size();
  const auto sources = tensors.matrix<int32_t>("word.tables", Tensors::kAnySize, 2);
  for (size_t at = 0; at < sources.rows(); ++at) {
    const int32_t attribute = sources.row(at)[0], offset = sources.row(at)[1];
    const Table table(tensors, "word.table" + std::to_string(at));
    require(attribute >= 0 && attribute < int32_t{kAmbiguityClass} && offset >= 0 &&
                offset + table.rows.columns() <= word.width,
            "word.tables is out of range");
    word.sources.push_back({static_cast<Attribute>(attribute), size_t(offset), table});
  }

  const size_t window_width = places(record.window) * record.window.width;
  const size_t linear_width = places(record.linear) * score_count;
  widest = std::max({widest, word.width, window_width, linear_width});
  word.has_layers = tensors.has("word.mix.weights");
  if (!word.has_layers) {
    return require(word.width == window_width, "word.boundary has the wrong size");
  }
  const size_t mix_units = tensors.vector<float>("word.mix.scales").size();
  widest = std::max(widest, mix_units);
  word.input = Activation(tensors, "word.input", {false, word.width, 1});
  word.mix = Layer(tensors, "word.mix", word.width, {false, mix_units, 1});
  word.unmix = Dense(tensors, "word.unmix", mix_units, word.width);
  word.values = Activation(tensors, "word.values", {false, word.width, 1});
  word.window_rows = Dense(tensors, "word.window", word.width, window_width, window_gain);
  word.linear_rows = Dense(tensors, "word.linear", word.width, linear_width, score_gain);
  if (tensors.has("word.direct.keys"))
    word.direct_rows = Table(tensors, "word.direct", window_width);
}

void Network::read_sparse_part(const Tensors& tensors) {
  sparse.weights = Table(tensors, "sparse", score_count);
  for (const float scale : sparse.weights.scales) {
    if (!(scale >= 0 && scale * score_gain < INT16_MAX - 1)) {
      throw ModelError("sparse.scales is out of range");
    }
  }
  sparse.ambiguous_forms = KeyIndex(tensors, "ambiguity.keys");
  sparse.ambiguity_classes =
      tensors.vector<Key>("ambiguity.classes", sparse.ambiguous_forms.size());
  for (const FeatureTemplate& feature : read_templates(tensors)) {
    bool has_history = false;
    size_t radius = 0;
    for (const auto& part : feature.parts) {
      has_history |= part.attribute == kPredictedTag;
      radius = std::max<size_t>(radius, std::abs(part.offset));
    }
    reach = std::max(reach, radius);
    const bool fits_record = feature.parts.size() == 1 && radius <= record.linear.radius;
    (has_history   ? sparse.of_history
     : fits_record ? sparse.of_one_word
                   : sparse.of_several_words)
        .push_back(feature);
  }
}

void Network::read_support(const Tensors& tensors) {
  require(word.has_layers && glance_sees_one_word(), "support needs a glance at one word's values");
  support.emplace(tensors, word.width, tags, score_gain);
  reach = std::max(reach, kSupportRadius);
  widest = std::max(widest, kSupportWidth + 1);
}

// What a glance reads comes first, so that an easy word touches few cache lines.
void Network::lay_out_record() {
  size_t at = sizeof(RecordHead);
  const auto take = [&at](size_t bytes) { return (at += bytes) - bytes; };
  record.linear.multipliers_at = take(places(record.linear) * sizeof(int16_t));
  record.window.multipliers_at = take(places(record.window) * sizeof(int16_t));
  record.support.keys_at = take(support ? kSupportWidth : 0);
  record.support.query_at = take(support ? kSupportWidth : 0);
  record.linear.rows_at = take(places(record.linear) * record.linear.width);
  record.window.rows_at = take(places(record.window) * record.window.width);
  record.values_at = take(second ? word.width : 0);
  record.attributes_at = take(sparse.needs_attributes() ? sizeof(Attributes) : 0);
  record.size = (std::max(at, record.values_at + kLanes) + 63) / 64 * 64;
}

}  // namespace hinshi
