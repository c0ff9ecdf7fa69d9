#include "lemmas/edits.hpp"

namespace hinshi {
namespace {

// Text that an edit adds may be private, such as part of a name. Training masks it with the hash of
// its word, so that it cannot be read from the model without knowing the word.
bool is_masked(const std::string& addition) { return !addition.empty() && addition[0] == '\0'; }

// After unmasking with the right word, the text starts with this many zero bytes.
constexpr size_t kCheckBytes = 3;
// No character or context has such a number, so no key in the model gives the mask away.
constexpr uint64_t kMaskSalt = uint64_t{1} << 32;

}  // namespace

Edits::Edits(const Tensors& tensors, const Orthography& orthography)
    : orthography_(orthography),
      removed_counts_(tensors.vector<uint8_t>("lemmas.cuts")),
      additions_(tensors.strings("lemmas.additions")),
      added_keys_(additions_.size()) {
  require(additions_.size() == removed_counts_.size(), "lemmas.additions has the wrong size");
  for (size_t edit = 0; edit < size(); ++edit) {
    const std::string& addition = additions_[edit];
    if (is_masked(addition)) continue;
    for (size_t index = 0; index < addition.size();) {
      added_keys_[edit] += next_character(addition, index);
    }
  }
}

// Sets `addition` to the text that the edit adds. Returns false if it was masked for another word.
// A masked byte is XORed with a hash of the word, and stored as two hexadecimal digits from a to p.
bool Edits::unmask(uint32_t edit, const Spelling& word, std::string& addition) const {
  const std::string& stored = additions_[edit];
  if (!is_masked(stored)) {
    addition = stored;
    return true;
  }
  std::string bytes;
  for (size_t index = 0; 2 * index + 2 < stored.size(); ++index) {
    const unsigned masked = (stored[2 * index + 1] - 'a') * 16 + (stored[2 * index + 2] - 'a');
    bytes += char(masked ^ Hash(word.hash).add(kMaskSalt + index).finish());
  }
  if (bytes.compare(0, kCheckBytes, std::string(kCheckBytes, '\0')) != 0) return false;
  for (size_t index = kCheckBytes; index < bytes.size();) {
    append_character(addition, next_character(bytes, index));
  }
  return true;
}

bool Edits::apply(LemmaRule rule, std::string_view form, const Spelling& word,
                  std::string& out) const {
  std::string before;
  std::string after;
  if (!unmask(rule.beginning, word, before) || !unmask(rule.ending, word, after)) return false;
  size_t first = removed_count(rule.beginning);
  size_t removed = removed_count(rule.ending);
  const bool leaves_nothing = first + removed == word.size && before.empty() && after.empty();
  if (first + removed > word.size || leaves_nothing) {
    // The rule does not fit this word, so keep all its letters.
    first = 0;
    removed = 0;
    before.clear();
    after.clear();
  }
  out += before;
  const bool keeps_case = rule.casing == kKeepCase ||
                          (rule.casing == kLowerCase && word.shape == Spelling::kSmall) ||
                          (rule.casing == kTitleCase && word.shape == Spelling::kInitial);
  if (keeps_case && word.is_verbatim) {
    out.append(form.data() + first, word.size - first - removed);
  } else {
    append_recased(word, first, word.size - removed, rule.casing, out);
  }
  out += after;
  return true;
}

void Edits::append_recased(const Spelling& word, size_t first, size_t end, uint32_t casing,
                           std::string& out) const {
  const char32_t* letters = casing == kKeepCase ? word.written : word.lower;
  size_t capitals_end = 0;
  if (casing == kTitleCase) capitals_end = 1;
  if (casing == kUpperCase) capitals_end = word.size;
  for (size_t index = first; index < end; ++index) {
    char32_t c = letters[index];
    if (index < capitals_end) {
      const bool was_lower = c == word.written[index];
      c = was_lower ? orthography_.capital(c) : word.written[index];
    }
    append_character(out, c);
  }
}

}  // namespace hinshi
