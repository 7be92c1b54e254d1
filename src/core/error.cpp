#include "nodekin/error.hpp"

#include <utility>

namespace nodekin {

Error::Error(Diagnostic diagnostic)
    : std::runtime_error(diagnostic.text()),
      diagnostic_(std::make_shared<Diagnostic>(std::move(diagnostic))) {}

Error::Error(const std::string& markup) : Error(Diagnostic{Code::bad_input, markup}) {}

void Error::locate(const std::string& where) {
  *this = Error({diagnostic_->code, where + ": " + diagnostic_->markup, diagnostic_->data});
}

UsageError::UsageError(const std::string& markup) : Error(Diagnostic{Code::bad_usage, markup}) {}

Interrupted::Interrupted() : Error(Diagnostic{Code::interrupted, "interrupted"}) {}

}  // namespace nodekin
