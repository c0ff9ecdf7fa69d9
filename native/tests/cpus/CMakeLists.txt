# The program that .ci/other-cpus runs, built with the flags that the package is built with.
cmake_minimum_required(VERSION 3.18)
project(hinshi_check LANGUAGES CXX)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_UNITY_BUILD ON)
add_subdirectory(../.. engine)
get_target_property(sources hinshi_engine SOURCES)
list(FILTER sources EXCLUDE REGEX "/formats/[^/]*$")  # They are slow to build, and not used here.
set_target_properties(hinshi_engine PROPERTIES SOURCES "${sources}")

add_executable(digests digests.cpp)
target_link_libraries(digests PRIVATE hinshi_engine)

if(HINSHI_X86)
  # The AVX-512 source once more, under another name, with <immintrin.h> from emulated/.
  add_library(emulated OBJECT ../../kernels/avx512_vnni.cpp)
  target_include_directories(emulated PRIVATE emulated ../..)
  target_compile_features(emulated PRIVATE cxx_std_17)
  target_compile_definitions(emulated PRIVATE HINSHI_X86 kAvx512VnniKernels=kEmulatedKernels)
  target_compile_options(emulated PRIVATE
    $<TARGET_PROPERTY:hinshi_engine,COMPILE_OPTIONS> -mavx2 -Wno-psabi)
  target_compile_definitions(digests PRIVATE HINSHI_EMULATED)
  target_link_libraries(digests PRIVATE emulated)
endif()
