// The nodes' attributes as sparse vectors that can be compared by their cosine.
//
// A text is its words, and also itself as a category. A number belongs to the ranges around its
// rank, wide and narrow. Each such term is weighted by its rarity (TF-IDF).
#pragma once

#include <string>
#include <vector>

#include "nodekin/graph.hpp"

namespace nodekin::learned {

struct AttributeVectors {
  std::string name;
  Adjacency terms;     ///< A row of length 1, or an empty one, for each node.
  Adjacency postings;  ///< The transpose, for the vectors of all columns together.
  /// For each numeric column, each node's rank as a share; ½ where it has no value.
  std::vector<std::vector<float>> ranks;
};

/// The columns worth learning from, and those that seem to have been computed from the edges. A
/// model would trust those, since they give away the edges that it hides.
struct AttributeChoice {
  std::vector<std::string> useful;
  std::vector<std::string> derived;
};

/// A column is of no use if it tells no two nodes apart from the rest, as with a name.
AttributeChoice choose_attributes(const Graph& graph, const std::vector<std::string>& ignored,
                                  const Context& context);

/// First all of these columns together, and then, if there are only a few, each one alone. The
/// graph must have them.
std::vector<AttributeVectors> attribute_vectors(const Graph& graph,
                                                const std::vector<std::string>& columns,
                                                const Context& context);

/// Scales each row to length 1.
void normalise_rows(Adjacency& rows);

}  // namespace nodekin::learned
