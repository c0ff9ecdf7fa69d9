#include "lemmas/edits.hpp"

namespace hinshi {
namespace {

// An addition that may be private is masked, so that it can be read only with its own word's hash.
bool is_masked(const std::string& addition) { return !addition.empty() && addition[0] == '\0'; }

// Unmasked, it starts with this many zero bytes, which show that the word is the right one.
constexpr size_t kCheckBytes = 3;
constexpr uint64_t kMaskSalt = uint64_t{1} << 32;  // No character or context has this number.

}  // namespace

Edits::Edits(const Tensors& tensors, const Orthography& orthography)
    : orthography_(orthography),
      cuts_(tensors.vector<uint8_t>("lemmas.cuts")),
      additions_(tensors.strings("lemmas.additions")),
      added_keys_(additions_.size()) {
  require(additions_.size() == cuts_.size(), "lemmas.additions has the wrong size");
  for (size_t edit = 0; edit < size(); ++edit) {
    const std::string& addition = additions_[edit];
    if (is_masked(addition)) continue;
    for (size_t at = 0; at < addition.size();) added_keys_[edit] += next_character(addition, at);
  }
}

// Each byte is stored as two letters from a to p, after an exclusive or with a hash of the word.
bool Edits::unmask(uint32_t edit, const Spelling& word, std::string& addition) const {
  const std::string& stored = additions_[edit];
  if (!is_masked(stored)) {
    addition = stored;
    return true;
  }
  std::string bytes;
  for (size_t at = 0; 2 * at + 2 < stored.size(); ++at) {
    const unsigned masked = (stored[2 * at + 1] - 'a') * 16 + (stored[2 * at + 2] - 'a');
    bytes += char(masked ^ Hash(word.hash).add(kMaskSalt + at).finish());
  }
  if (bytes.compare(0, kCheckBytes, std::string(kCheckBytes, '\0')) != 0) return false;
  for (size_t at = kCheckBytes; at < bytes.size();) {
    append_character(addition, next_character(bytes, at));
  }
  return true;
}

bool Edits::apply(Rule rule, std::string_view form, const Spelling& word, std::string& out) const {
  std::string before, after;
  if (!unmask(rule.beginning, word, before) || !unmask(rule.ending, word, after)) return false;
  size_t first = cut(rule.beginning);
  size_t removed = cut(rule.ending);
  const bool leaves_nothing = first + removed == word.size && before.empty() && after.empty();
  if (first + removed > word.size || leaves_nothing) {
    first = removed = 0;
    before.clear();
    after.clear();
  }
  out += before;
  const bool keeps_case = rule.casing == kKeep ||
                          (rule.casing == kLower && word.shape == Spelling::kSmall) ||
                          (rule.casing == kTitle && word.shape == Spelling::kInitial);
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
  const char32_t* letters = casing == kKeep ? word.written : word.lower;
  size_t capitals_end = 0;
  if (casing == kTitle) capitals_end = 1;
  if (casing == kUpper) capitals_end = word.size;
  for (size_t at = first; at < end; ++at) {
    char32_t c = letters[at];
    if (at < capitals_end) c = c == word.written[at] ? orthography_.capital(c) : word.written[at];
    append_character(out, c);
  }
}

}  // namespace hinshi
