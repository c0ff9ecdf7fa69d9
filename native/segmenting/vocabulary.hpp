// What a model knows of single tokens: their habits, and the words that they stand for.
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
  bool is_slices, is_certain;
  std::vector<std::string> lower, title, upper;
};

class Vocabulary {
 public:
  explicit Vocabulary(const Tensors& tensors);

  const NormalForm& normal_form() const { return normal_form_; }

  // The key of a token, perhaps given in two parts.
  Key key(std::string_view start, std::string_view rest = {}) const {
    std::string start_buffer, rest_buffer;
    return token_key(normal_form_.of(start, start_buffer), normal_form_.of(rest, rest_buffer));
  }

  WordInfo find(Key key) const {
    for (size_t at = key;; ++at) {
      const Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.key == key || slot.key == kNoKey) return slot.word;
    }
  }

  void prefetch_tables() const {
    prefetch(slots_.data(), slots_.size() * sizeof(Slot));
    if (has_rare_words()) prefetch(rare_words_.begin(), rare_words_.size() * sizeof(uint16_t));
  }

  // Whether there is an entry for these parts together. A hint with its context ("1 in.") is one.
  template <class... Parts>
  bool has(const Parts&... parts) const {
    return find(token_key(parts...)).tag != 0;
  }

  // For a run of letters that `find` lacks: what silver text says of it. Wrong once in 500.
  WordInfo find_rare(Key key) const;
  // If so, a word that neither has is probably no word.
  bool has_rare_words() const { return rare_words_.rows() > 0; }

  const Expansion& expansion(WordInfo word) const { return expansions_[word.expansion - 1]; }

  bool has_clitics() const { return endings_.size() > 0; }
  // Where a clitic starts at the end of an unknown token ("Okafor's"), or else the token's size.
  size_t clitic_start(std::string_view token) const;

  // As they are written ("lo", "-se"), and the usual endings of verbs that take them.
  const std::vector<std::string>& enclitics() const { return enclitics_; }
  const std::vector<std::string>& enclitic_hosts() const { return enclitic_hosts_; }

  // A model keeps the rules that it was trained with. Version 2 brought those for footnote marks,
  // page breaks, tickers, names such as "Yahoo!", endings such as ":innen" and the answer "No."
  int rules_version() const { return rules_version_; }

  // Whether each mark of "?!" is a token.
  bool splits_terminals() const { return splits_terminals_; }

  // Whether a word may hold a space between letters (Vietnamese), or between digits ("1 500").
  bool spaces_letters() const { return inner_spaces_[0]; }
  bool spaces_digits() const { return inner_spaces_[1]; }

 private:
  struct Slot {
    Key key = kNoKey;
    WordInfo word;
  };

  NormalForm normal_form_;
  // Every token is looked up. The commonest come first in the model, and so take a single probe.
  std::vector<Slot> slots_;
  std::vector<Expansion> expansions_;
  KeyIndex endings_;  // spelt backwards; each one's own endings are there too
  Array<uint8_t> clitic_lengths_;
  Array<uint8_t> inner_spaces_;
  std::vector<std::string> enclitics_, enclitic_hosts_;
  bool splits_terminals_ = false;
  int rules_version_ = 1;
  // A key's low bits pick a row of four cells. Each has a key's top 11 bits, and then a number in
  // `rare_classes_`, the commonest combinations of tag and traits. The first is "unknown".
  Array<uint16_t> rare_words_, rare_classes_;
};

}  // namespace hinshi
