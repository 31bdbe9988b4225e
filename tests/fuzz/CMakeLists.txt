# A project of its own, since all of nvccw is built with clang and coverage. See ./run.
cmake_minimum_required(VERSION 3.22)
project(nvccw_fuzz LANGUAGES CXX)

set(CMAKE_BUILD_TYPE None)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(BUILD_TESTING OFF)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory(../.. nvccw EXCLUDE_FROM_ALL)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE nvccw_core)
endforeach()
