# Each NAME_fuzzer.cpp is one libFuzzer executable. The target `fuzzers` builds all of them.
add_custom_target(fuzzers)
target_compile_options(tickless_engine PRIVATE -fsanitize=fuzzer-no-link)

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM target)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE tickless::engine)
  target_compile_options(${target} PRIVATE -O1 -fsanitize=fuzzer)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${target})
endforeach()
