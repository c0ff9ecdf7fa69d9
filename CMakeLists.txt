cmake_minimum_required(VERSION 3.18)
project(hinshi LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE nanobind_ROOT)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory(native)

file(GLOB bindings CONFIGURE_DEPENDS native/bindings/*.cpp)
nanobind_add_module(_native NOMINSIZE ${bindings})
target_link_libraries(_native PRIVATE hinshi_engine)
if(CMAKE_UNITY_BUILD)
  # Every binding file has a `binding` of its own, so they share only a parsed header.
  set_target_properties(_native PROPERTIES UNITY_BUILD OFF)
  target_precompile_headers(_native PRIVATE
    <nanobind/nanobind.h> <algorithm> <map> <memory> <optional> <string> <vector>)
endif()
install(TARGETS _native LIBRARY DESTINATION hinshi)
