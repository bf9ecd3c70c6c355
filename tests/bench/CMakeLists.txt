# The native variants of `npm run bench`: one program for each engine, so that tickless links no peer.
add_executable(bench_tickless native/tickless.cpp)
target_link_libraries(bench_tickless PRIVATE tickless::engine)

add_executable(bench_features native/features.cpp native/events.cpp native/statistics.cpp native/waits.cpp)
target_link_libraries(bench_features PRIVATE tickless::engine)

add_executable(steady_state_coverage EXCLUDE_FROM_ALL native/steady_state_coverage.cpp)
target_link_libraries(steady_state_coverage PRIVATE tickless::engine)

find_package(PkgConfig QUIET)

function(add_peer name package)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET ${package})
  endif()
  if(${name}_FOUND)
    add_executable(bench_${name} native/${name}.cpp)
    target_compile_features(bench_${name} PRIVATE cxx_std_20)
    target_link_libraries(bench_${name} PRIVATE ${${name}_LINK_LIBRARIES})
    target_include_directories(bench_${name} SYSTEM PRIVATE ${${name}_INCLUDEDIR})
  endif()
endfunction()

add_peer(itpp itpp)
add_peer(ns3 ns3-core)

file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/versions.json "{
  \"compiler\": \"${CMAKE_CXX_COMPILER_ID} C++ ${CMAKE_CXX_COMPILER_VERSION}\",
  \"itpp\": \"${itpp_VERSION}\",
  \"ns3\": \"${ns3_VERSION}\"
}\n")
