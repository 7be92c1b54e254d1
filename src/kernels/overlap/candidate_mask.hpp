// A masked sparse product: a search among candidates that follows only the wedges that end at them.
//
// It copies the posting lists without the other targets, which takes a pass over the graph. So it
// first counts the wedges that the mask would save, and applies the mask only if they outnumber the
// graph's entries. On a two-mode graph whose candidates are a whole side, it saves none.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "kernels/overlap/wedges.hpp"
#include "kernels/scorer.hpp"

namespace nodekin::overlap {

/// Whether a measure also lists the targets that no wedge reaches, as `mi` does.
enum class Unreached : std::uint8_t { skipped, listed };

/// Implements `Scorer::among` for `unmasked`. `remake` builds the same scorer on the masked wedges.
std::unique_ptr<Scorer> masked_scorer(const Scorer& unmasked, const Wedges& wedges,
                                      std::span<const std::uint8_t> candidates, Unreached unreached,
                                      std::function<std::unique_ptr<Scorer>(const Wedges&)> remake);

}  // namespace nodekin::overlap
