find_package(GTest REQUIRED)

set(TICKLESS_TEST_FILES "*" CACHE STRING "Globs for the test files to build, without .cpp")
list(TRANSFORM TICKLESS_TEST_FILES APPEND .cpp OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

add_executable(engine_tests ${sources})
target_link_libraries(engine_tests PRIVATE tickless::engine GTest::gtest_main)
target_compile_definitions(engine_tests PRIVATE TICKLESS_TESTS_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}/..")
add_test(NAME engine COMMAND engine_tests --gtest_brief=1)

# The test files form one translation unit, because compiling the templates that they share takes most of the time.
# Names in one namespace must therefore be unique across the files.
set_target_properties(engine_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_precompile_headers(engine_tests PRIVATE <gtest/gtest.h> <tickless/tickless.hpp>)
# Optimizing the assertion macros would take far longer than the tests do.
target_compile_options(engine_tests PRIVATE -O0)
# The exception, in a separate translation unit: it runs millions of operations.
set_source_files_properties(differential_test.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
