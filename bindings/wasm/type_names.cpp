// Without RTTI, embind formats the address of a type that has no binding, for an error message. That is the module's
// only use of the C library's formatter, which would add 2 kB to the core entry point.

/// Replaces the integer-only sprintf() with one that writes the empty string.
extern "C" int siprintf(char* buffer, const char* /*format*/, ...) {  // NOLINT(cert-dcl50-cpp)
  *buffer = '\0';
  return 0;
}
