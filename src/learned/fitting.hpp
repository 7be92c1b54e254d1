// Fitting networks to examples, by Adam (Kingma and Ba, 2015) on the penalised log-likelihood.
//
// The likelihood allows for the chance with which each non-edge was drawn. Without times, it also
// allows for the links that are truly missing: they stand among the non-edges, and are about as
// many as the hidden ones, so that even a sure link is a hidden edge only about half of the time.
//
// Nothing is chosen greedily, and a pair's batch follows from its names. So a small change in the
// graph makes a small change in the network, which is not so for boosted trees.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "learned/examples.hpp"
#include "learned/network.hpp"

namespace nodekin::learned {

/// Chooses each feature's scaling, and applies it to the examples.
std::vector<Scaling> scale_examples(Examples& examples, const Context& context);

struct CrossFit {
  /// The mean of several networks, each fitted without a part of the pairs.
  Network network;
  /// Each example's score by the one that did not see it.
  std::vector<float> held_out;
};

/// With `only`, the network is a rising function of that one feature.
CrossFit cross_fit(const Examples& examples, const Design& design, std::optional<std::size_t> only,
                   const Context& context);

}  // namespace nodekin::learned
