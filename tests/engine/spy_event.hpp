#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <tickless/tickless.hpp>

namespace tickless::test {

/// An event that calls `on_execute` when it runs and `on_destroy` when it is destroyed.
class SpyEvent : public Event {
 public:
  using Event::Event;

  ~SpyEvent() override {
    if (on_destroy) on_destroy();
  }

  void execute() override {
    if (on_execute) on_execute();
  }

  std::function<void()> on_execute;
  std::function<void()> on_destroy;
};

/// Returns an event that appends `name` to `log` when it runs, and '~' and `name` when it is destroyed.
inline std::unique_ptr<SpyEvent> create_spy_event(std::string& log, char name, double time = 0,
                                                  std::int32_t priority = 0) {
  auto event = std::make_unique<SpyEvent>(time, priority);
  event->on_execute = [&log, name] { log += name; };
  event->on_destroy = [&log, name] { log += {'~', name}; };
  return event;
}

/// Returns a handler that appends `name` to `log`.
inline auto create_log_handler(std::string& log, char name) {
  return [&log, name] { log += name; };
}

inline void do_nothing() {}

/// Returns the message of the Error that `call` throws. Fails the test if `call` returns normally.
template <class Call>
std::string capture_error_message(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  ADD_FAILURE() << "expected the call to throw tickless::Error";
  return {};
}

}  // namespace tickless::test
