// The compiler's own intrinsics up to AVX2, and SIMDe's emulation of those of AVX-512.
#pragma once
#pragma GCC system_header

#include_next <immintrin.h>

#define SIMDE_X86_AVX512F_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512VNNI_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#ifndef _mm512_cvtepi32_ps  // SIMDe 0.7 lacks it.
#define _mm512_cvtepi32_ps(values) __builtin_convertvector((__v16si)(values), __v16sf)
#endif
