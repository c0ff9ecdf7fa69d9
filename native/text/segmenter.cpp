#include "text/segmenter.hpp"

#include <algorithm>

namespace hinshi {

struct Segmenter::Model {};

Segmenter::Segmenter(const Tensors&) : model_(std::make_shared<Model>()) {}

// Until the learned model is here: words between spaces, and a sentence a line.
void Segmenter::segment(std::string_view text, bool, Document& out) const {
  out.clear();
  for (size_t end = 0, start; (start = text.find_first_not_of(" \t\r\n", end)) != text.npos;) {
    const auto breaks = std::count(&text[end], &text[start], '\n');
    if (breaks && end) out.sentences.end_sentence();
    if (breaks || !end) out.starts_paragraph.push_back(breaks > 1);
    end = std::min(text.find_first_of(" \t\r\n", start), text.size());
    out.sentences.add_word(text.substr(start, end - start));
    out.spans.push_back({start, end});
    out.continues_token.push_back(false);
  }
  if (!out.spans.empty()) out.sentences.end_sentence();
}

Segmenter::Cut Segmenter::cut(std::string_view text, bool) const {
  const size_t last = text.find_last_not_of(" \t\r\n", text.rfind('\n', 1 << 16));
  if (last == text.npos || last + 1 == text.size()) return {0, 0};
  return {last + 2, last + 1};
}

}  // namespace hinshi
