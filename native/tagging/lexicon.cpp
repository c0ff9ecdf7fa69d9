#include "tagging/lexicon.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/blanks.hpp"
#include "core/utf8.hpp"

namespace hinshi {
namespace {

std::optional<EntryTable::Entry> find_entry(const EntryTable& table, std::string_view word) {
  if (table.empty()) return std::nullopt;
  if (const auto entry = table.find(word)) return entry;
  std::string buffer;
  const std::string_view plain = plain_spelling(word, buffer);
  return plain == word ? std::nullopt : table.find(plain);
}

// Enters each word under its plain spelling too, unless that has entries of its own.
void add_plain_spellings(EntryTable& table) {
  EntryTable added;
  std::string buffer;
  table.for_each([&](const EntryTable::Entry& entry) {
    const std::string_view plain = plain_spelling(entry.word, buffer);
    if (plain != entry.word && !table.find(plain)) added.add(plain, entry.constraint, entry.lemma);
  });
  added.for_each([&](const EntryTable::Entry& entry) {
    table.add(entry.word, entry.constraint, entry.lemma);
  });
}

}  // namespace

std::string_view plain_spelling(std::string_view word, std::string& buffer) {
  char previous = ' ';
  const auto is_plain = [&](char byte) {
    return std::exchange(previous, byte) != ' ' ? byte >= ' ' && byte < 0x7F
                                                : byte > ' ' && byte < 0x7F;
  };
  if (std::all_of(word.begin(), word.end(), is_plain) && previous != ' ') return word;

  buffer.clear();
  char32_t last = ' ';  // not yet written, since a mark may follow
  for (size_t at = 0; at < word.size();) {
    char32_t c = next_character(word, at);
    if (c >= 0x80 && is_invisible(c)) continue;
    if (is_blank(c)) c = ' ';
    if (c >= 0x2BC && is_one_of(c, U"’‘ʼ")) c = '\'';
    if (c == U'‐' || c == U'‑') c = '-';
    if (const char32_t both = composed(last, c)) {
      last = both;
      continue;
    }
    if (last != ' ' || (c != ' ' && !buffer.empty())) append_character(buffer, last);
    last = c;
  }
  if (last != ' ') append_character(buffer, last);
  return buffer.empty() ? word : buffer;
}

Lexicon::Lexicon(size_t analysis_count, const std::vector<std::vector<Analysis>>& constraints,
                 EntryTable tags, EntryTable lemmas, uint32_t names)
    : allowed(1, std::vector<Analysis>(analysis_count)),
      tags_(std::move(tags)),
      lemmas_(std::move(lemmas)),
      names_(names) {
  std::iota(allowed[0].begin(), allowed[0].end(), Analysis{0});
  for (const auto& analyses : constraints) {
    require(!analyses.empty() && std::is_sorted(analyses.begin(), analyses.end()) &&
                analyses.back() < analysis_count,
            "the lexicon does not fit the model");
    allowed.push_back(analyses);
  }
  uint32_t highest = names;
  for (EntryTable* table : {&tags_, &lemmas_}) {
    table->for_each([&](const auto& entry) { highest = std::max(highest, entry.constraint); });
    add_plain_spellings(*table);
  }
  require(highest < allowed.size(), "the lexicon is malformed");
}

uint32_t Lexicon::find_constraint(std::string_view word) const {
  const auto entry = find_entry(tags_, word);
  return entry ? entry->constraint : kUnconstrained;
}

bool Lexicon::contains(std::string_view word) const {
  return find_entry(tags_, word) || find_entry(lemmas_, word);
}

bool Lexicon::allows(uint32_t constraint, Analysis analysis) const {
  return std::binary_search(allowed[constraint].begin(), allowed[constraint].end(), analysis);
}

std::string_view Lexicon::lemma_of(std::string_view word, Analysis analysis) const {
  auto entry = find_entry(lemmas_, word);
  const auto may_be_capital = [](char byte) {
    return uint8_t(byte) >= 0x80 || (byte >= 'A' && byte <= 'Z');
  };
  if (!entry && std::any_of(word.begin(), word.end(), may_be_capital) &&
      (names_ == kUnconstrained || !allows(names_, analysis))) {
    std::string lower;
    for (size_t at = 0; at < word.size();)
      append_character(lower, to_lower(next_character(word, at)));
    if (lower != word) entry = find_entry(lemmas_, lower);
  }
  // Of the entries that fit, the one for the fewest analyses says most.
  std::string_view lemma;
  for (size_t fewest = SIZE_MAX; entry; entry = lemmas_.earlier(*entry)) {
    const size_t count = allowed[entry->constraint].size();
    if (count < fewest && (count == allowed[0].size() || allows(entry->constraint, analysis))) {
      lemma = entry->lemma;
      fewest = count;
    }
  }
  return lemma;
}

}  // namespace hinshi
