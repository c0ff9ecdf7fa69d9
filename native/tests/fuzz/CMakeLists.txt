# libFuzzer targets, under ASan and UBSan. docs/contributing.md says how to run them.
cmake_minimum_required(VERSION 3.18)
project(hinshi_fuzz LANGUAGES CXX)

add_compile_options(-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory(../.. engine)

file(GLOB targets CONFIGURE_DEPENDS *.cpp)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE hinshi_engine)
endforeach()
