#pragma once

#include "tickless/model/value_compiler.hpp"

// The compilers of a valid spec's sections, in the order in which they must run.
namespace tickless::core {

void compile_sources(NetworkSpec& spec, ValueCompiler& compiler);
void compile_report(const NetworkSpec& spec, ValueCompiler& compiler);
/// Compiles the resources and the stations.
void compile_pools(NetworkSpec& spec, ValueCompiler& compiler);

}  // namespace tickless::core
