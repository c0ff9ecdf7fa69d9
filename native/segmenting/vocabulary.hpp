// What the segmenter knows about single tokens: their usual tag and case, whether they are
// abbreviations, and which words a multiword token stands for.
//
// The hints that a model was trained with are entries too, spelled as docs/raw-text.md lists them.
// For example, `has(word, ". word")` tests for a hint like "temp. word".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/key_index.hpp"
#include "core/normal_form.hpp"
#include "segmenting/characters.hpp"
#include "segmenting/raw_token.hpp"

namespace hinshi {

// The words of a multiword token.
struct Expansion {
  bool is_slices;   // The words are substrings of the token, as in "can" and "not".
  bool is_certain;  // The token always has these words, so the classifier is not asked.
  // The words, for a token in each letter case.
  std::vector<std::string> lower;
  std::vector<std::string> title;
  std::vector<std::string> upper;

  const std::vector<std::string>& words_for(const RawToken& token) const {
    if (token.is(Shape::kUpper)) return upper;
    return token.is_capitalized() ? title : lower;
  }
};

class Vocabulary {
 public:
  explicit Vocabulary(const Tensors& tensors);

  const NormalForm& normal_form() const { return normal_form_; }

  // Returns the key of a token, which may be given in two parts.
  Key key(std::string_view start, std::string_view rest = {}) const {
    std::string start_buffer;
    std::string rest_buffer;
    return token_key(normal_form_.of(start, start_buffer), normal_form_.of(rest, rest_buffer));
  }

  // Looks a token up, by linear probing. An empty bucket has the WordInfo of an unknown word.
  WordInfo find(Key key) const {
    for (size_t index = key;; ++index) {
      const Bucket& bucket = buckets_[index & (buckets_.size() - 1)];
      if (bucket.key == key || bucket.key == kNoKey) return bucket.word;
    }
  }

  void prefetch_tables() const {
    prefetch(buckets_.data(), buckets_.size() * sizeof(Bucket));
    if (has_rare_words()) prefetch(rare_words_.begin(), rare_words_.size() * sizeof(uint16_t));
  }

  // Whether there is an entry for the concatenation of these parts.
  template <class... Parts>
  bool has(const Parts&... parts) const {
    return find(token_key(parts...)).is_known();
  }

  // Whether a hint says that a letter or number after this noun is a label: "vitamin A", "step 2".
  bool takes_label(std::string_view noun) const { return has(noun, " A"); }

  // Looks up a run of letters that `find` lacks, among the words of the silver text. About one
  // unknown word in 500 is a false positive.
  WordInfo find_rare(Key key) const;
  // If the model has rare words, a word that is in neither table is probably not a real word.
  bool has_rare_words() const { return rare_words_.rows() > 0; }

  const Expansion& expansion(WordInfo word) const { return expansions_[word.expansion - 1]; }

  bool has_clitics() const { return endings_.size() > 0; }
  // Returns where a clitic starts in an unknown token ("Okafor's"), or the token's size if none
  // does.
  size_t clitic_start(std::string_view token) const;

  // The pronouns that attach to verbs, as written ("lo", "-se"), and the usual endings of those
  // verbs.
  const std::vector<std::string>& enclitics() const { return enclitics_; }
  const std::vector<std::string>& enclitic_hosts() const { return enclitic_hosts_; }

  // A model keeps the rules that it was trained with. Version 2 added rules for footnote marks,
  // page breaks, stock symbols, names such as "Yahoo!", endings such as ":innen", and the answer
  // "No."
  bool has_version_2_rules() const { return rules_version_ >= 2; }

  // Whether "?!" is two tokens.
  bool splits_terminals() const { return splits_terminals_; }

  // Whether a word may hold a space between letters (Vietnamese), or between digits ("1 500").
  bool spaces_letters() const { return inner_spaces_[0]; }
  bool spaces_digits() const { return inner_spaces_[1]; }

 private:
  struct Bucket {
    Key key = kNoKey;
    WordInfo word;
  };

  void read_expansions(const Tensors& tensors);
  void read_words(const Tensors& tensors);

  NormalForm normal_form_;
  // Every token is looked up here. The most frequent are inserted first, so they need only one
  // probe.
  std::vector<Bucket> buckets_;
  std::vector<Expansion> expansions_;
  KeyIndex endings_;  // Reversed word endings. Every suffix of an ending is a key too.
  Array<uint8_t> clitic_lengths_;
  Array<uint8_t> inner_spaces_;
  std::vector<std::string> enclitics_;
  std::vector<std::string> enclitic_hosts_;
  bool splits_terminals_ = false;
  int rules_version_ = 1;
  // A key's low bits choose a row of four cells. A cell has a key's top 11 bits, followed by an
  // index into `rare_classes_`, the most common combinations of tag and traits. Class 0 is
  // "unknown".
  Array<uint16_t> rare_words_;
  Array<uint16_t> rare_classes_;
};

}  // namespace hinshi
