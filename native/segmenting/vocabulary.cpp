#include "segmenting/vocabulary.hpp"

namespace hinshi {
namespace {

constexpr size_t kMaxProbes = 256;
constexpr size_t kMaxEndingLength = 8;
constexpr size_t kMaxListSize = 64;
constexpr size_t kMaxExpansionBytes = 1024;

constexpr int kClassBits = 5;
constexpr int kCellsInRow = 4;  // Of the table of rare words.
constexpr int kLatestRulesVersion = 2;
constexpr size_t kCasesOfExpansion = 3;  // Lower, title and upper.

// A cell has the tag in its high byte, and the traits in its low byte.
WordInfo word_of(uint16_t cell, uint16_t expansion) {
  return {uint8_t(cell >> 8), uint8_t(cell), expansion};
}

std::vector<std::string> split_at_tabs(const std::string& text) {
  std::vector<std::string> words;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find('\t', start), text.size());
    if (end == start || end > kMaxExpansionBytes) throw ModelError("text.expansions is malformed");
    words.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

// Reads a list that is searched linearly, and so must be short.
std::vector<std::string> short_list(const Tensors& tensors, const std::string& name) {
  std::vector<std::string> list = tensors.strings(name);
  require(list.size() <= kMaxListSize && std::count(list.begin(), list.end(), "") == 0,
          name + " is malformed");
  return list;
}

}  // namespace

Vocabulary::Vocabulary(const Tensors& tensors)
    : normal_form_(tensors, NormalForm::Rules::kUnchanged),
      endings_(tensors, "text.endings"),
      clitic_lengths_(tensors.vector<uint8_t>("text.clitic_lengths", endings_.size())),
      inner_spaces_(tensors.vector<uint8_t>("text.inner_spaces", 2)) {
  read_expansions(tensors);
  read_words(tensors);
  if (tensors.has("text.enclitics")) {
    enclitics_ = short_list(tensors, "text.enclitics");
    enclitic_hosts_ = short_list(tensors, "text.enclitic_hosts");
  }
  if (tensors.has("text.splits_terminals")) {
    splits_terminals_ = tensors.scalar<uint8_t>("text.splits_terminals", 0, 1);
  }
  if (tensors.has("text.rules_version")) {
    rules_version_ = tensors.scalar<uint8_t>("text.rules_version", 1, kLatestRulesVersion);
  }
  if (tensors.has("text.rare_words")) {
    rare_words_ = tensors.matrix<uint16_t>("text.rare_words", Tensors::kAnySize, kCellsInRow);
    rare_classes_ = tensors.vector<uint16_t>("text.rare_classes", 1 << kClassBits);
  }
}

void Vocabulary::read_expansions(const Tensors& tensors) {
  const auto kinds = tensors.matrix<uint8_t>("text.expansion_kinds", Tensors::kAnySize, 2);
  const auto spellings = tensors.strings("text.expansions");
  require(spellings.size() == kCasesOfExpansion * kinds.rows(),
          "text.expansions has the wrong size");
  for (size_t row = 0; row < kinds.rows(); ++row) {
    Expansion& expansion = expansions_.emplace_back();
    expansion.is_slices = kinds.row(row)[0] != 0;
    expansion.is_certain = kinds.row(row)[1] != 0;
    expansion.lower = split_at_tabs(spellings[kCasesOfExpansion * row]);
    expansion.title = split_at_tabs(spellings[kCasesOfExpansion * row + 1]);
    expansion.upper = split_at_tabs(spellings[kCasesOfExpansion * row + 2]);
  }
}

void Vocabulary::read_words(const Tensors& tensors) {
  const auto keys = tensors.vector<Key>("text.keys");
  const auto words = tensors.matrix<uint16_t>("text.words", keys.size(), 2);
  size_t size = 1;
  while (size <= 2 * keys.size()) size *= 2;
  buckets_.resize(size);
  for (size_t row = 0; row < keys.size(); ++row) {
    const uint16_t* cells = words.row(row);
    if (keys[row] == kNoKey || cells[1] > expansions_.size()) {
      throw ModelError("text.words is out of range");
    }
    size_t index = keys[row];
    for (size_t probes = 0; buckets_[index & (size - 1)].key != kNoKey; ++index) {
      if (++probes > kMaxProbes) throw ModelError("text.keys are not evenly spread");
    }
    buckets_[index & (size - 1)] = {keys[row], word_of(cells[0], cells[1])};
  }
}

WordInfo Vocabulary::find_rare(Key key) const {
  if (!has_rare_words()) return {};
  constexpr int kCheckShift = 16 + kClassBits;
  const uint16_t* row = rare_words_.row(key % (1u << kCheckShift) % uint32_t(rare_words_.rows()));
  // Check all cells, backwards so that the first match wins. This compiles to no branches.
  uint16_t found = 0;
  for (int i = kCellsInRow - 1; i >= 0; --i) {
    const bool matches = Key(row[i] >> kClassBits) == key >> kCheckShift;
    found = matches ? row[i] : found;
  }
  return word_of(rare_classes_[found % (1 << kClassBits)], 0);
}

size_t Vocabulary::clitic_start(std::string_view token) const {
  size_t starts[kMaxEndingLength + 1] = {token.size()};  // Of the token's endings, by their length.
  size_t clitic_length = 0;
  Hash hash;
  size_t position = token.size();
  // The longest ending in the table says how long the clitic is, which may be 0.
  for (size_t length = 1; length <= kMaxEndingLength && position > 0; ++length) {
    const char32_t c = previous_character(token, position);
    const uint32_t row = endings_.find(hash.add(fold(c)).finish());
    if (row == KeyIndex::kAbsent || is_blank(c)) break;
    starts[length] = position;
    clitic_length = std::min<size_t>(clitic_lengths_[row], length);
  }
  size_t host_end = starts[clitic_length];
  const bool has_host = host_end > 0 && !is_blank(previous_character(token, host_end));
  return has_host ? starts[clitic_length] : token.size();
}

}  // namespace hinshi
