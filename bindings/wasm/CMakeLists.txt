# Builds the module `name` from the bindings in the directories that follow, with the parts of the engine that they use.
function(add_wasm_module name)
  set(target tickless_wasm_${name})
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF)
  target_link_libraries(${target} PRIVATE tickless::engine embind)
  target_link_options(${target} PRIVATE
    -O3 -flto -msimd128 -fno-exceptions --no-entry -Wno-version-check
    # Instantiated synchronously from bytes that the caller passes, with nothing that a bundler or a CSP rejects.
    -sMODULARIZE -sEXPORT_NAME=createModule -sINCOMING_MODULE_JS_API=wasmBinary -sWASM_ASYNC_COMPILATION=0
    -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
    # Binaryen would inline any function that has one caller, cold ones too, and V8 spills registers all over the result.
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30
    # Wasm memory never shrinks, so it grows in small steps.
    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sSTACK_SIZE=256KB -sMEMORY_GROWTH_GEOMETRIC_STEP=0.05
    -sEXPORTED_RUNTIME_METHODS=HEAPF64,HEAP32,HEAPU32
    --profiling-funcs --emit-tsd=${name}.d.ts)
endfunction()

# The modules share no memory. A Simulation requires only `engine`, which also runs attached networks. `network`
# compiles networks and runs them alone, `analysis` aggregates results, and `fit` fits models to data.
add_wasm_module(engine ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/network_output)
add_wasm_module(network ${CMAKE_CURRENT_SOURCE_DIR}/network ${CMAKE_CURRENT_SOURCE_DIR}/network_output)
add_wasm_module(analysis ${CMAKE_CURRENT_SOURCE_DIR}/analysis)
add_wasm_module(fit ${CMAKE_CURRENT_SOURCE_DIR}/fit)

# Compiles the sources that match the globs, which are relative to the repository, with the optimization flag `level`.
function(set_optimization_level level)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  foreach(source IN LISTS sources)
    get_source_file_property(group ${source} TARGET_DIRECTORY tickless_engine UNITY_GROUP)
    if(group)
      # CMake excludes a source with its own options from the unity build, so the option is set on the group's source.
      string(MAKE_C_IDENTIFIER ${group}${level} group)
      set_source_files_properties(${source} TARGET_DIRECTORY tickless_engine PROPERTIES UNITY_GROUP ${group})
      set(source ${PROJECT_BINARY_DIR}/engine/CMakeFiles/tickless_engine.dir/Unity/unity_${group}_cxx.cxx)
    endif()
    set_source_files_properties(${source} TARGET_DIRECTORY tickless_engine tickless_wasm_engine tickless_wasm_analysis
      PROPERTIES COMPILE_OPTIONS ${level})
  endforeach()
endfunction()

# The event loop is optimized for speed, and construction, validation and reporting code for size.
set_optimization_level(-Os
  engine/src/optimization/*.cpp
  engine/src/snapshot/*.cpp
  engine/src/statistics/sketch_encoding.cpp
  engine/src/statistics/sketch_page.cpp
  engine/src/statistics/tally.cpp)
set_optimization_level(-Oz
  bindings/wasm/analysis/optimizer.cpp
  bindings/wasm/attached_network.cpp
  bindings/wasm/buffers.cpp
  bindings/wasm/resources.cpp
  bindings/wasm/statistics.cpp
  engine/src/process/diagnostics.cpp
  engine/src/process/joint_waits.cpp
  engine/src/process/overload.cpp
  engine/src/event/event_queue_listing.cpp
  bindings/wasm/event_enums.cpp
  bindings/wasm/process_diagnostics.cpp
  bindings/wasm/network*/*.cpp
  engine/src/model/*.cpp)

# The slow paths of networks are compiled twice: for speed in `network`, and for size in `engine`, which every user of a
# Simulation loads. Each copy is one translation unit, so that the linker takes only the first that it finds.
set(patterns flow/* resource/joint_* resource/units resource/resource resource/resource_usage resource/step_schedule kernel/allocation_client kernel/kernel_control
  model/expression model/message model/model_transfer model/schedule_integral model/stream_name)
list(TRANSFORM patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/engine/src/\\1.cpp")
file(GLOB network_sources CONFIGURE_DEPENDS ${patterns})
set_source_files_properties(${network_sources} TARGET_DIRECTORY tickless_engine PROPERTIES UNITY_GROUP networks)
set_source_files_properties(${PROJECT_BINARY_DIR}/engine/CMakeFiles/tickless_engine.dir/Unity/unity_networks_cxx.cxx
  TARGET_DIRECTORY tickless_engine PROPERTIES COMPILE_OPTIONS "-mllvm;-inline-threshold=800")
add_library(tickless_compact_networks OBJECT ${network_sources})
set_target_properties(tickless_compact_networks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(tickless_compact_networks PRIVATE -Oz)
target_link_libraries(tickless_compact_networks PRIVATE tickless::engine)
target_link_libraries(tickless_wasm_engine PRIVATE tickless_compact_networks)

# Without RTTI, `engine` links neither the names of its types nor the runtime that compares them. This must cover all of
# its bindings, and every source that defines a virtual table.
foreach(target tickless_wasm_engine tickless_compact_networks)
  target_compile_options(${target} PRIVATE -fno-rtti -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
endforeach()
target_link_options(tickless_wasm_engine PRIVATE -fno-rtti)
