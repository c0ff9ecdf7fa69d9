# The engine, free of Python, so that fuzzers and cross builds can link it too.
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  core/*.cpp formats/*.cpp kernels/*.cpp lemmas/*.cpp pipeline/*.cpp segmenting/*.cpp
  tagging/*.cpp)
add_library(hinshi_engine STATIC ${sources})
target_include_directories(hinshi_engine PUBLIC .)
target_compile_features(hinshi_engine PUBLIC cxx_std_17)
target_link_libraries(hinshi_engine PUBLIC Threads::Threads)
set_target_properties(hinshi_engine PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# With CMAKE_UNITY_BUILD, each folder is one unit. Kernels stay apart: their CPU flags must not leak.
set_target_properties(hinshi_engine PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(folder formats segmenting tagging)
  file(GLOB_RECURSE members ${folder}/*.cpp)
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${folder})
endforeach()

if(MSVC)
  target_compile_options(hinshi_engine PUBLIC /utf-8 /bigobj /Zc:externConstexpr)
  set(avx2 /arch:AVX2)
  set(avx512 /arch:AVX512)
else()
  # A fused multiply-add rounds differently, and every CPU must give the same tags.
  target_compile_options(hinshi_engine PRIVATE
    -Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math)
  set(neon_dot -march=armv8.2-a+dotprod)
  set(avx2 -mavx2)
  set(avx512 -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512vnni
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")  # GCC 12 warns about its own intrinsics
endif()

# The compiler knows the target. CMAKE_SYSTEM_PROCESSOR names the host when macOS or MSVC cross-build.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("
  #if defined(__x86_64__) || defined(_M_X64)
  int main() {}
  #endif" HINSHI_X86)
if(HINSHI_X86)
  target_compile_definitions(hinshi_engine PRIVATE HINSHI_X86)
  set_source_files_properties(kernels/avx2.cpp PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(kernels/avx512_vnni.cpp PROPERTIES COMPILE_OPTIONS "${avx512}")
endif()
check_cxx_source_compiles("
  #if defined(__aarch64__) || defined(_M_ARM64)
  int main() {}
  #endif" HINSHI_ARM)
if(HINSHI_ARM)
  target_compile_definitions(hinshi_engine PRIVATE HINSHI_ARM)
  set_source_files_properties(kernels/neon_dot.cpp PROPERTIES COMPILE_OPTIONS "${neon_dot}")
endif()
