// A hash table from words to entries. They are packed end to end, so that millions stay small.
#pragma once

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/bloom_filter.hpp"

namespace hinshi {

class EntryTable {
 public:
  struct Entry {
    std::string_view word, lemma;
    uint32_t constraint;
    uint32_t earlier;  // where the word's previous entry lies, or 0
  };

  bool empty() const { return words_ == 0; }
  size_t size() const { return words_; }

  // The word's latest entry. It is valid until the next `add`.
  std::optional<Entry> find(std::string_view word) const {
    const Key key = text_key(word);
    return filter_.may_have(key) ? at(slots_[slot_of(word, key)].place) : std::nullopt;
  }
  std::optional<Entry> earlier(const Entry& entry) const { return at(entry.earlier); }

  // Gives the entry that was the word's latest until now.
  std::optional<Entry> add(std::string_view word, uint32_t constraint, std::string_view lemma) {
    if (bytes_.size() + sizeof(Header) + word.size() + lemma.size() > UINT32_MAX)
      throw std::length_error("a lexicon holds at most 4 GB");
    if (2 * (words_ + 1) > slots_.size()) grow();
    const Key key = text_key(word);
    Slot& slot = slots_[slot_of(word, key)];
    const Header header{uint32_t(word.size()), uint32_t(lemma.size()), constraint, slot.place};
    filter_.add(key);
    words_ += slot.place == 0;
    slot = {key, uint32_t(bytes_.size())};
    bytes_.append(reinterpret_cast<const char*>(&header), sizeof header).append(word).append(lemma);
    return at(header.earlier);
  }

  // Visits every entry, in the order in which they were added.
  template <class Visit>
  void for_each(Visit visit) const {
    for (size_t place = 1; place < bytes_.size();) {
      const Entry entry = *at(uint32_t(place));
      visit(entry);
      place += sizeof(Header) + entry.word.size() + entry.lemma.size();
    }
  }

 private:
  struct Header {
    uint32_t word_size, lemma_size, constraint, earlier;
  };
  struct Slot {
    Key key = kNoKey;
    uint32_t place = 0;
  };

  std::optional<Entry> at(uint32_t place) const {
    if (place == 0) return std::nullopt;
    Header header;
    std::memcpy(&header, &bytes_[place], sizeof header);
    const char* word = bytes_.data() + place + sizeof header;
    return Entry{{word, header.word_size},
                 {word + header.word_size, header.lemma_size},
                 header.constraint,
                 header.earlier};
  }

  // The word's slot, or the free one that it would take.
  size_t slot_of(std::string_view word, Key key) const {
    const size_t mask = slots_.size() - 1;
    for (size_t i = key & mask;; i = (i + 1) & mask) {
      if (slots_[i].place == 0 || (slots_[i].key == key && at(slots_[i].place)->word == word))
        return i;
    }
  }

  void grow() {
    std::vector<Slot> slots(2 * slots_.size());
    filter_ = BloomFilter(slots.size() / 2);
    const size_t mask = slots.size() - 1;
    for (const Slot& slot : slots_) {
      if (slot.place == 0) continue;
      filter_.add(slot.key);
      size_t i = slot.key & mask;
      while (slots[i].place != 0) i = (i + 1) & mask;
      slots[i] = slot;
    }
    slots_ = std::move(slots);
  }

  std::string bytes_ = " ";  // a header, a word and a lemma for each entry; none starts at 0
  std::vector<Slot> slots_ = std::vector<Slot>(2);
  BloomFilter filter_;
  size_t words_ = 0;
};

}  // namespace hinshi
