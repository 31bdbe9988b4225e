find_package(doctest REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE nvccw_core doctest::doctest)
target_precompile_headers(unit_tests REUSE_FROM nvccw_core)
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME unit_tests COMMAND unit_tests)
