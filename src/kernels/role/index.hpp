// The interface of the spatial indexes over signatures, which find every node that may be near a
// query: a wide k-d tree, or a tree for each length.
#pragma once

#include <memory>
#include <span>

#include "kernels/role/signatures.hpp"
#include "kernels/role/wide_tree.hpp"

namespace nodekin::role {

/// A signature, which need not be in the index, and the visitor that receives the nodes near it.
struct Query {
  Signature signature;
  Visitor* visitor;
};

/// Searches an index on one thread.
class Searcher {
 public:
  virtual ~Searcher() = default;
  /// For each of up to `batch_size` queries, visits at least the nodes within its visitor's radius,
  /// once each.
  virtual void find(std::span<const Query> queries) = 0;
  /// The number of queries that it handles best in one call.
  [[nodiscard]] virtual std::size_t batch_size() const { return 1; }
};

class Index {
 public:
  virtual ~Index() = default;
  [[nodiscard]] virtual std::unique_ptr<Searcher> searcher(const Context& context) const = 0;
  /// Its nodes, in the order that is fastest to query them in.
  [[nodiscard]] virtual std::span<const Node> order() const = 0;
};

/// `nodes` all have a signature, and there is at least one. `signatures` outlives the index.

std::unique_ptr<Index> make_index(const Signatures& signatures, std::span<const Node> nodes,
                                  const Context& context);

/// What `make_index` returns for padded signatures.
std::unique_ptr<Index> make_padded_index(const Signatures& signatures, std::span<const Node> nodes,
                                         const Context& context);

}  // namespace nodekin::role
