// The compiler's own intrinsics up to AVX2, and SIMDe's emulation of those of AVX-512.
#pragma once
#pragma GCC system_header

#include_next <immintrin.h>

#define SIMDE_X86_AVX512F_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512BW_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512VNNI_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// SIMDe 0.7 lacks some conversions, so each is made of two of AVX2's.
inline __m512i joined(__m256i low, __m256i high) {
  return simde_mm512_inserti64x4(simde_mm512_castsi256_si512(low), high, 1);
}
#define HALF(whole, which) ((__m256)simde_mm512_extracti64x4_epi64((__m512i)(whole), which))
#undef _mm512_cvtepi32_ps
#undef _mm512_cvtps_epi32
#undef _mm512_cvtepi16_epi32
#undef _mm512_cvtepi8_epi32
#undef _mm512_extractf32x8_ps
#define _mm512_cvtepi32_ps(values) __builtin_convertvector((__v16si)(values), __v16sf)
#define _mm512_cvtps_epi32(values) \
  joined(_mm256_cvtps_epi32(HALF(values, 0)), _mm256_cvtps_epi32(HALF(values, 1)))
#define _mm512_cvtepi16_epi32(values) \
  ((__m512i) __builtin_convertvector((__v16hi)(values), __v16si))
#define _mm512_cvtepi8_epi32(values) ((__m512i) __builtin_convertvector((__v16qs)(values), __v16si))
#define _mm512_extractf32x8_ps HALF

// Its alias for this one has the wrong arguments.
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16
