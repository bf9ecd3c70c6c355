#include "tickless/random/generator.hpp"

namespace tickless::core {

Generator::Generator(std::uint64_t seed, std::uint64_t replication, std::string_view name) {
  // Each input is hashed before the next is combined, so the keys of (1, 2) and (2, 1) are unrelated.
  std::uint64_t key = seed;
  key = splitmix64(key) ^ replication;
  for (const char byte : name) {
    key = splitmix64(key) ^ static_cast<unsigned char>(byte);
  }
  key = splitmix64(key);
  // Successive outputs of splitmix64 differ, so the state is never all zero.
  for (std::uint64_t& word : state_) {
    word = splitmix64(key);
  }
}

}  // namespace tickless::core
