#include "tickless/containers/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace tickless::core {

void abort_on_assertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace tickless::core
