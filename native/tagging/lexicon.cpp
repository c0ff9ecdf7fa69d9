#include "tagging/lexicon.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/blanks.hpp"
#include "core/unicode.hpp"
#include "core/utf8.hpp"

namespace hinshi {
namespace {

// Whether the word is printable ASCII, with only single spaces, and none at its ends.
bool has_plain_spaces(std::string_view word) {
  char previous = ' ';
  for (const char byte : word) {
    if (byte < ' ' || byte >= 0x7F || (byte == ' ' && previous == ' ')) return false;
    previous = byte;
  }
  return previous != ' ';
}

// Returns the word with one space for each run of white space inside it, and none at its ends.
std::string with_plain_spaces(std::string_view word) {
  std::string plain;
  bool needs_space = false;
  for (size_t index = 0; index < word.size();) {
    const char32_t c = next_character(word, index);
    if (is_blank(c) && !is_invisible(c)) {
      needs_space = !plain.empty();
      continue;
    }
    if (needs_space) plain += ' ';
    needs_space = false;
    append_character(plain, c);
  }
  return plain;
}

}  // namespace

bool is_symbol_word(std::string_view word) {
  if (word.empty()) return false;
  size_t index = 0;
  if (!is_between(next_character(word, index), Category::Pc, Category::So)) return false;
  while (index < word.size()) {
    if (is_alphanumeric(next_character(word, index))) return false;
  }
  return true;
}

std::string_view Lexicon::plain_spelling(std::string_view word, std::string& buffer) const {
  if (has_plain_spaces(word)) return normal_form_.of(word, buffer);
  const std::string spaced = with_plain_spaces(word);
  buffer = std::string(normal_form_.of(spaced, buffer));
  return buffer.empty() ? word : buffer;
}

std::optional<EntryTable::Entry> Lexicon::find_entry(const EntryTable& table,
                                                     std::string_view word) const {
  if (table.empty()) return std::nullopt;
  if (const auto entry = table.find(word)) return entry;
  std::string buffer;
  const std::string_view plain = plain_spelling(word, buffer);
  return plain == word ? std::nullopt : table.find(plain);
}

// Copies each entry under its word's plain spelling, unless that spelling has entries of its own.
void Lexicon::add_plain_spellings(EntryTable& table) const {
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

Lexicon::Lexicon(size_t analysis_count, const std::vector<std::vector<Analysis>>& constraints,
                 EntryTable tags, EntryTable lemmas, uint32_t proper_nouns, NormalForm normal_form)
    : allowed(1, std::vector<Analysis>(analysis_count)),
      normal_form_(std::move(normal_form)),
      tags_(std::move(tags)),
      lemmas_(std::move(lemmas)),
      proper_nouns_(proper_nouns) {
  std::iota(allowed[0].begin(), allowed[0].end(), Analysis{0});
  for (const auto& analyses : constraints) {
    require(!analyses.empty() && std::is_sorted(analyses.begin(), analyses.end()) &&
                analyses.back() < analysis_count,
            "the lexicon does not fit the model");
    allowed.push_back(analyses);
  }
  uint32_t max_constraint = proper_nouns;
  for (EntryTable* table : {&tags_, &lemmas_}) {
    table->for_each(
        [&](const auto& entry) { max_constraint = std::max(max_constraint, entry.constraint); });
    add_plain_spellings(*table);
  }
  require(max_constraint < allowed.size(), "the lexicon is malformed");
}

void Lexicon::add_symbols(const Tensors& model) {
  if (!model.has("symbols.forms")) return;
  const TagSet tags(model);
  const std::vector<std::string> forms = model.strings("symbols.forms");
  const auto allowed_upos = model.matrix<uint8_t>("symbols.upos", forms.size(), tags.size(kUpos));
  require(tags.analysis_count() == allowed[kUnconstrained].size(),
          "the lexicon does not fit the model");

  for (size_t row = 0; row < forms.size(); ++row) {
    std::vector<Analysis> analyses;
    for (Analysis analysis = 0; analysis < tags.analysis_count(); ++analysis) {
      if (allowed_upos.row(row)[tags.tag(analysis, kUpos)]) analyses.push_back(analysis);
    }
    require(!analyses.empty(), "symbols.upos allows no tag for a symbol");
    const uint32_t constraint = constraint_for(analyses);
    if (forms[row].empty()) {
      other_symbols_ = constraint;
    } else {
      symbols_.add(forms[row], constraint, "");
    }
  }
  add_plain_spellings(symbols_);
}

// Returns the constraint that allows exactly these analyses, and adds it if it is new.
uint32_t Lexicon::constraint_for(const std::vector<Analysis>& analyses) {
  const size_t constraint = std::find(allowed.begin(), allowed.end(), analyses) - allowed.begin();
  if (constraint == allowed.size()) allowed.push_back(analyses);
  return static_cast<uint32_t>(constraint);
}

uint32_t Lexicon::find_constraint(std::string_view word) const {
  const auto entry = find_entry(tags_, word);
  if (entry && entry->constraint != kUnconstrained) return entry->constraint;
  word = normal_form_.unescape_bracket(word);
  if (!is_symbol_word(word)) return kUnconstrained;
  const auto symbol = find_entry(symbols_, word);
  return symbol ? symbol->constraint : other_symbols_;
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
  const auto is_proper_noun = [&] {
    return proper_nouns_ != kUnconstrained && allows(proper_nouns_, analysis);
  };
  if (!entry && std::any_of(word.begin(), word.end(), may_be_capital) && !is_proper_noun()) {
    std::string lower;
    for (size_t index = 0; index < word.size();) {
      append_character(lower, to_lower(next_character(word, index)));
    }
    if (lower != word) entry = find_entry(lemmas_, lower);
  }
  // Among the entries that apply, prefer the most specific: the one with the fewest analyses.
  std::string_view lemma;
  size_t min_count = SIZE_MAX;
  for (; entry; entry = lemmas_.previous(*entry)) {
    const size_t count = allowed[entry->constraint].size();
    const bool allows_all = count == allowed[kUnconstrained].size();
    if (count < min_count && (allows_all || allows(entry->constraint, analysis))) {
      lemma = entry->lemma;
      min_count = count;
    }
  }
  return lemma;
}

}  // namespace hinshi
