// The spelling conventions of a model's language: its normal form, and its upper and lower case.
#pragma once

#include <algorithm>

#include "core/normal_form.hpp"
#include "core/unicode.hpp"

namespace hinshi {

class Orthography {
 public:
  explicit Orthography(NormalForm normal_form) : normal_form_(std::move(normal_form)) {}
  explicit Orthography(const Tensors& tensors)
      : normal_form_(tensors, tensors.has("lemmas.ambiguous.keys")
                                  ? NormalForm::Rules::kFormat2Lemmas
                                  : NormalForm::Rules::kFormat1Lemmas),
        small_letters_(tensors.vector<uint32_t>("lemmas.small_letters")),
        capitals_(tensors.vector<uint32_t>("lemmas.capitals", small_letters_.size())) {
    require(std::is_sorted(small_letters_.begin(), small_letters_.end()),
            "lemmas.small_letters is not sorted");
    const auto is_code_point = [](uint32_t c) { return c <= kMaxCodePoint; };
    require(std::all_of(capitals_.begin(), capitals_.end(), is_code_point),
            "lemmas.capitals is out of range");
    has_dotless_i_ = capital(U'i') == U'İ';
  }

  const NormalForm& normal_form() const { return normal_form_; }

  char32_t lower(char32_t c) const { return c == U'I' && has_dotless_i_ ? U'ı' : to_lower(c); }

  char32_t capital(char32_t letter) const {
    const uint32_t* found = std::lower_bound(small_letters_.begin(), small_letters_.end(), letter);
    if (found == small_letters_.end() || *found != letter) return letter;
    return capitals_[found - small_letters_.begin()];
  }

 private:
  NormalForm normal_form_;
  Array<uint32_t> small_letters_;
  Array<uint32_t> capitals_;
  bool has_dotless_i_ = false;  // As in Turkish, where the lower case of I is ı.
};

}  // namespace hinshi
