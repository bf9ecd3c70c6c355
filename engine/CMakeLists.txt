include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX "/src/native/[^/]*$")
endif()

add_library(tickless_engine STATIC ${sources})
add_library(tickless::engine ALIAS tickless_engine)
set_target_properties(tickless_engine PROPERTIES EXPORT_NAME engine)
target_compile_features(tickless_engine PUBLIC cxx_std_20)
target_include_directories(tickless_engine PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# Each directory is one translation unit: parsing headers dominates the compile time.
set_target_properties(tickless_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH directory)
  cmake_path(GET directory FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

# A fused multiply-add rounds differently from its two halves. Public, because much of the arithmetic is in headers.
target_compile_options(tickless_engine PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-ffp-contract=off>)

if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(tickless_engine PUBLIC Threads::Threads)
  set_target_properties(tickless_engine PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Otherwise GCC does not inline one exported function into another in position-independent code.
  target_compile_options(tickless_engine PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tickless)
write_basic_package_version_file(tickless-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS tickless_engine EXPORT tickless-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT tickless-targets NAMESPACE tickless:: DESTINATION ${package_dir})
install(FILES cmake/tickless-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/tickless-config-version.cmake
  DESTINATION ${package_dir})
