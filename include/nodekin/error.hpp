// The exceptions that the library throws. Each message says what, where, and what to do about it.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "nodekin/diagnostic.hpp"

namespace nodekin {

/// Bad input or a failed run. `what()` spells options as the command line does.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostic diagnostic);
  /// With the code `bad_input`. The message may refer to options: see `option`.
  explicit Error(const std::string& markup);

  [[nodiscard]] const Diagnostic& diagnostic() const { return *diagnostic_; }
  /// Puts "`where`: " before the message, for a caller that knows the place and then rethrows.
  void locate(const std::string& where);

 private:
  std::shared_ptr<const Diagnostic> diagnostic_;  // Shared, so that copying cannot throw.
};

/// A request that is wrong whatever the graph: an unknown measure, a bad parameter or option.
class UsageError : public Error {
 public:
  explicit UsageError(const std::string& markup);
};

/// The context's stop flag was raised.
class Interrupted : public Error {
 public:
  Interrupted();
};

}  // namespace nodekin
