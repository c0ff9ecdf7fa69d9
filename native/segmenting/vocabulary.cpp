#include "segmenting/vocabulary.hpp"

namespace hinshi {
namespace {

constexpr size_t kMostProbes = 256;
constexpr size_t kLongestEnding = 8;
constexpr size_t kLongestList = 64;
constexpr size_t kLongestExpansion = 1024;  // bytes

constexpr int kClassBits = 5;
constexpr int kLatestRulesVersion = 2;

WordInfo word_of(uint16_t cell, uint16_t expansion) {
  return {uint8_t(cell >> 8), uint8_t(cell), expansion};
}

std::vector<std::string> split_at_tabs(const std::string& text) {
  std::vector<std::string> words;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find('\t', start), text.size());
    if (end == start || end > kLongestExpansion) throw ModelError("text.expansions is malformed");
    words.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

// One that is searched from end to end.
std::vector<std::string> short_list(const Tensors& tensors, const std::string& name) {
  std::vector<std::string> list = tensors.strings(name);
  require(list.size() <= kLongestList && std::count(list.begin(), list.end(), "") == 0,
          name + " is malformed");
  return list;
}

}  // namespace

Vocabulary::Vocabulary(const Tensors& tensors)
    : normal_form_(tensors, NormalForm::Rules::kUnchanged),
      endings_(tensors, "text.endings"),
      clitic_lengths_(tensors.vector<uint8_t>("text.clitic_lengths", endings_.size())),
      inner_spaces_(tensors.vector<uint8_t>("text.inner_spaces", 2)) {
  const auto kinds = tensors.matrix<uint8_t>("text.expansion_kinds", Tensors::kAnySize, 2);
  const auto spellings = tensors.strings("text.expansions");
  require(spellings.size() == 3 * kinds.rows(), "text.expansions has the wrong size");
  for (size_t i = 0; i < kinds.rows(); ++i) {
    expansions_.push_back({kinds.row(i)[0] != 0, kinds.row(i)[1] != 0,
                           split_at_tabs(spellings[3 * i]), split_at_tabs(spellings[3 * i + 1]),
                           split_at_tabs(spellings[3 * i + 2])});
  }

  const auto keys = tensors.vector<Key>("text.keys");
  const auto words = tensors.matrix<uint16_t>("text.words", keys.size(), 2);
  size_t size = 1;
  while (size <= 2 * keys.size()) size *= 2;
  slots_.resize(size);
  for (size_t row = 0; row < keys.size(); ++row) {
    const uint16_t* cells = words.row(row);
    if (keys[row] == kNoKey || cells[1] > expansions_.size())
      throw ModelError("text.words is out of range");
    size_t at = keys[row];
    for (size_t probes = 0; slots_[at & (size - 1)].key != kNoKey; ++at) {
      if (++probes > kMostProbes) throw ModelError("text.keys are not evenly spread");
    }
    slots_[at & (size - 1)] = {keys[row], word_of(cells[0], cells[1])};
  }
  if (tensors.has("text.enclitics")) {
    enclitics_ = short_list(tensors, "text.enclitics");
    enclitic_hosts_ = short_list(tensors, "text.enclitic_hosts");
  }
  if (tensors.has("text.splits_terminals"))
    splits_terminals_ = tensors.scalar<uint8_t>("text.splits_terminals", 0, 1);
  if (tensors.has("text.rules_version"))
    rules_version_ = tensors.scalar<uint8_t>("text.rules_version", 1, kLatestRulesVersion);
  if (tensors.has("text.rare_words")) {
    rare_words_ = tensors.matrix<uint16_t>("text.rare_words", Tensors::kAnySize, 4);
    rare_classes_ = tensors.vector<uint16_t>("text.rare_classes", 1 << kClassBits);
  }
}

WordInfo Vocabulary::find_rare(Key key) const {
  if (!has_rare_words()) return {};
  constexpr int kCheckShift = 16 + kClassBits;
  const uint16_t* row = rare_words_.row(key % (1u << kCheckShift) % uint32_t(rare_words_.rows()));
  uint16_t found = 0;
  for (int i = 4; i-- > 0;)
    found = Key(row[i] >> kClassBits) == key >> kCheckShift ? row[i] : found;
  return word_of(rare_classes_[found % (1 << kClassBits)], 0);
}

size_t Vocabulary::clitic_start(std::string_view token) const {
  size_t starts[kLongestEnding + 1] = {token.size()};
  size_t best = 0;
  Hash hash;
  for (size_t length = 1, at = token.size(); length <= kLongestEnding && at > 0; ++length) {
    const char32_t c = previous_character(token, at);
    const uint32_t row = endings_.find(hash.add(fold(c)).finish());
    if (row == KeyIndex::kAbsent || is_blank(c)) break;
    starts[length] = at;
    best = std::min<size_t>(clitic_lengths_[row], length);
  }
  size_t host_end = starts[best];
  const bool has_host = host_end > 0 && !is_blank(previous_character(token, host_end));
  return has_host ? starts[best] : token.size();
}

}  // namespace hinshi
