#include "segmenting/enclitics.hpp"

#include <algorithm>

namespace hinshi {
namespace {

constexpr int kMostEnclitics = 2;
constexpr size_t kLongestToken = 64;  // bytes
constexpr size_t kTellingEnding = 4;  // bytes; a host that ends so need not be a known verb
constexpr char32_t kAcute = 0x301;

bool ends_with(std::string_view text, std::string_view folded) {
  size_t at = text.size();
  for (size_t rest = folded.size(); rest > 0;) {
    if (at == 0 || fold(previous_character(text, at)) != previous_character(folded, rest))
      return false;
  }
  return at > 0;
}

// Where the same number of characters as `ending` has starts, at the end of the text.
size_t start_of(std::string_view text, std::string_view ending) {
  size_t at = text.size();
  for (size_t rest = ending.size(); rest > 0; previous_character(ending, rest))
    previous_character(text, at);
  return at;
}

// An accent may be there only to keep the stress in place when syllables are added.
std::string without_accents(std::string_view word) {
  std::string plain;
  for (size_t at = 0; at < word.size();) {
    char32_t c = next_character(word, at);
    if (c >= 0x80) {
      for (const char32_t vowel : std::u32string_view(U"aeiouAEIOU")) {
        if (composed(vowel, kAcute) == c) c = vowel;
      }
    }
    if (c != kAcute) append_character(plain, c);
  }
  return plain;
}

// The verb that is written so before an enclitic, or nothing.
std::string verb_of(const Vocabulary& vocabulary, std::string_view host) {
  const auto find = [&](std::string_view word) {
    const Key key = vocabulary.key(word);
    const WordInfo known = vocabulary.find(key);
    return known.tag ? known : vocabulary.find_rare(key);
  };
  const std::string plain = without_accents(host);
  for (const std::string& ending : vocabulary.enclitic_hosts()) {
    if (!ends_with(plain, ending)) continue;
    if (ending.size() >= kTellingEnding) return plain;
    if (find(host).is(WordInfo::kVerb)) return std::string(host);
  }
  if (plain == host) return "";
  // Many an imperative is more often a noun: "ayúdame".
  const WordInfo word = find(plain);
  return word.is(WordInfo::kVerb) || (word.is(WordInfo::kSeenLower) && plain.size() > 4) ? plain
                                                                                         : "";
}

std::vector<std::string> split(const Vocabulary& vocabulary, std::string_view token, int most) {
  for (const std::string& enclitic : vocabulary.enclitics()) {
    if (!ends_with(token, enclitic)) continue;
    const std::string_view host = token.substr(0, start_of(token, enclitic));
    size_t start = host.size(), host_end = host.size();
    const bool has_hyphen = enclitic[0] == '-';
    if (has_hyphen) next_character(token, start);
    if (start == token.size() ||
        !is_between(previous_character(host, host_end), Category::Lu, Category::Mn))
      continue;
    std::vector<std::string> words;
    if (most > 1) words = split(vocabulary, host, most - 1);
    if (words.empty()) words = {has_hyphen ? std::string(host) : verb_of(vocabulary, host)};
    if (words[0].empty()) continue;
    words.emplace_back(token.substr(start));
    return words;
  }
  return {};
}

}  // namespace

std::vector<std::string> split_enclitics(const Vocabulary& vocabulary, std::string_view token) {
  if (token.size() > kLongestToken) return {};
  return split(vocabulary, token, kMostEnclitics);
}

}  // namespace hinshi
