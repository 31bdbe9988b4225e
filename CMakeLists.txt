cmake_minimum_required(VERSION 3.22)
project(nvccw VERSION 0.3.0 LANGUAGES CXX
  DESCRIPTION "Stands in for nvcc and finds a toolchain that works")

option(BUILD_TESTING "Build the unit tests and the benchmark" ON)
option(NVCCW_STATIC "Link one self-contained binary" ON)
option(NVCCW_WERROR "Treat compiler warnings as errors" OFF)
# It builds in a third of the time, and the binary starts sooner.
option(CMAKE_UNITY_BUILD "Compile the sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24 CACHE STRING "Sources in a batch")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(packaging/cmake/dependencies.cmake)
include(packaging/cmake/knowledge.cmake)
include(packaging/cmake/layers.cmake)

# What every layer is compiled with.
add_library(nvccw_options INTERFACE)
target_include_directories(nvccw_options INTERFACE . ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(nvccw_options INTERFACE NVCCW_VERSION="${PROJECT_VERSION}")
target_link_libraries(nvccw_options INTERFACE nvccw_dependencies)
if(MSVC AND NVCCW_STATIC)
  set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")
endif()

nvccw_embed_knowledge()
nvccw_add_layers()

add_executable(nvccw driver/main.cpp)
target_link_libraries(nvccw PRIVATE nvccw_core)

if(NOT MSVC)
  # Designated initializers leave members to their defaults on purpose.
  target_compile_options(nvccw_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${NVCCW_WERROR}>:-Werror> -ffunction-sections -fdata-sections)
  # A call's cost is that of loading the binary, and -O2 makes a smaller one.
  target_compile_options(nvccw_options INTERFACE $<$<CONFIG:Release>:-O2>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # These are false for "literal" + std::string (GCC bug 105329).
    target_compile_options(nvccw_options INTERFACE -Wno-restrict -Wno-stringop-overflow -Wno-array-bounds)
    # This one is false for a temporary std::vector, whenever its constructor happens to be inlined.
    target_compile_options(nvccw_options INTERFACE -Wno-use-after-free)
  endif()
  target_link_options(nvccw PRIVATE -Wl,--gc-sections $<$<BOOL:${NVCCW_STATIC}>:-static>)
endif()
if(WIN32)
  include(packaging/cmake/windows.cmake)
else()
  include(packaging/cmake/preload.cmake)
endif()

include(packaging/cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
