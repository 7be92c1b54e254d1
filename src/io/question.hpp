// Asking the user, where the evidence leaves several readings of a table.
//
// A stage in doubt throws a Question with the options that would settle it. The caller then tries
// those readings, and shows only the ones that work.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/delimited/sniffer.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {

/// Options to add to those that the user gave: results of `option`, with spaces between them.
using Offer = std::string;

/// Its message is the doubt and the table's first rows.
struct Question : Error {
  Question(Diagnostic message, std::vector<Offer> readings)
      : Error(std::move(message)), offers(std::move(readings)) {}

  std::vector<Offer> offers;  ///< The likeliest first.
};

[[noreturn]] void ask(const Input& input, const Sniffed& sniffed, const std::string& doubt,
                      std::vector<Offer> offers = {});

/// Throws an Error that ends in up to three lines "try: OPTIONS". `read` makes a reading, or
/// throws. An offer that leads to another Question is completed by that question's offers.
[[noreturn]] void throw_with_offers(const Question& question, const ReadOptions& options,
                                    const std::function<void(const ReadOptions&)>& read);

}  // namespace nodekin::io
