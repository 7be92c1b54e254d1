#include "learned/attribute_vectors.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"

namespace nodekin::learned {
namespace {

constexpr std::size_t most_columns_apart = 6;
// The numbers of ranges that a numeric column is cut into.
constexpr std::array range_counts{4U, 32U, 256U};

struct Occurrence {
  Node node;
  Node term;
  float weight;
  auto operator<=>(const Occurrence&) const = default;
};

struct Column {
  Adjacency terms;
  Node vocabulary = 0;
  std::vector<float> ranks;  // Empty for text.
};

// Bytes of characters outside ASCII count as letters.
bool is_letter(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code >= 0x80 || std::isalnum(code) != 0;
}

std::vector<Occurrence> words_of(const Names& texts, const Context& context) {
  std::unordered_map<std::string, Node> vocabulary;
  std::vector<Occurrence> found;
  parallel_each(serial(context), static_cast<Node>(texts.size()), 4096, [&](Node node) {
    const std::string text = lower_case(texts[node]);
    const auto add = [&](const std::string& word) {
      found.push_back({node, vocabulary.try_emplace(word, vocabulary.size()).first->second, 1});
    };
    if (text.empty()) return;
    add(text);
    for (auto word = std::ranges::find_if(text, is_letter); word != text.end();) {
      const auto end = std::find_if_not(word, text.end(), is_letter);
      add({word, end});
      word = std::find_if(end, text.end(), is_letter);
    }
  });
  return found;
}

// A number is shared between the two nearest ranges, so that near numbers are always alike. If
// there are only a few values, which repeat, each is a category.
std::vector<Occurrence> ranges_of(const Buffer<double>& numbers, std::vector<float>& ranks) {
  std::vector<double> sorted;
  std::ranges::copy_if(numbers, std::back_inserter(sorted),
                       [](double one) { return !std::isnan(one); });
  std::ranges::sort(sorted);
  std::vector<double> distinct;
  std::ranges::unique_copy(sorted, std::back_inserter(distinct));
  ranks.assign(numbers.size(), 0.5F);
  std::vector<Occurrence> found;
  for (Node node = 0; node < numbers.size(); ++node) {
    if (std::isnan(numbers[node])) continue;
    const auto ties = std::ranges::equal_range(sorted, numbers[node]);
    ranks[node] = static_cast<float>((2 * (ties.begin() - sorted.begin())) + std::ssize(ties)) /
                  static_cast<float>(2 * sorted.size());
    if (distinct.size() <= std::min<std::size_t>(range_counts[1], sorted.size() / 3)) {
      const auto value = std::ranges::lower_bound(distinct, numbers[node]) - distinct.begin();
      found.push_back({node, static_cast<Node>(value), 1});
      continue;
    }
    for (Node first = 0; const Node count : range_counts) {
      if (sorted.size() < 16 * std::size_t{count} && first != 0) break;
      const float place = ranks[node] * static_cast<float>(count);
      const auto below = static_cast<Node>(place);
      found.push_back({node, first + below, static_cast<float>(below + 1) - place});
      found.push_back({node, first + below + 1, place - static_cast<float>(below)});
      first += count + 2;
    }
  }
  return found;
}

// A term that one node has, or nearly all, makes no two nodes alike.
Column column_of(const Attribute& attribute, Node nodes, const Context& context) {
  Column column;
  const auto* texts = std::get_if<Names>(&attribute.values);
  std::vector<Occurrence> found =
      texts != nullptr ? words_of(*texts, context)
                       : ranges_of(std::get<Buffer<double>>(attribute.values), column.ranks);
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  std::vector<Node> holders;
  double described = 0;
  for (std::size_t index = 0; index < found.size(); ++index) {
    holders.resize(std::max<std::size_t>(holders.size(), found[index].term + 1));
    ++holders[found[index].term];
    described += index == 0 || found[index - 1].node != found[index].node ? 1 : 0;
  }
  std::vector<Node> numbers;
  for (const Node count : holders) {
    numbers.push_back(count > 1 && count < 0.9 * described ? column.vocabulary++ : ~Node{0});
  }
  column.terms.offsets.assign(Offset{nodes} + 1, 0);
  for (const auto [node, term, weight] : found) {
    if (numbers[term] == ~Node{0} || weight == 0) continue;
    ++column.terms.offsets[node + 1];
    column.terms.targets.push_back(numbers[term]);
    column.terms.weights.push_back(weight * std::log(described / holders[term]));
  }
  std::partial_sum(column.terms.offsets.begin(), column.terms.offsets.end(),
                   column.terms.offsets.begin());
  normalise_rows(column.terms);
  return column;
}

Adjacency postings_of(const Adjacency& terms, Node vocabulary) {
  Adjacency postings{Buffer<Offset>(Offset{vocabulary} + 1, 0), Buffer<Node>(terms.targets.size()),
                     Buffer<double>(terms.targets.size())};
  for (const Node term : terms.targets) ++postings.offsets[term];
  std::partial_sum(postings.offsets.begin(), postings.offsets.end(), postings.offsets.begin());
  for (Node node = terms.nodes(); node-- > 0;) {
    for (Offset entry = terms.offsets[node]; entry < terms.offsets[node + 1]; ++entry) {
      const Offset place = --postings.offsets[terms.targets[entry]];
      postings.targets[place] = node;
      postings.weights[place] = terms.weights[entry];
    }
  }
  return postings;
}

AttributeVectors side_by_side(std::span<const Column> columns, Node nodes) {
  AttributeVectors joined;
  Node vocabulary = 0;
  for (Node node = 0; node < nodes; ++node) {
    vocabulary = 0;
    for (const Column& column : columns) {
      const Adjacency& terms = column.terms;
      for (Offset entry = terms.offsets[node]; entry < terms.offsets[node + 1]; ++entry) {
        joined.terms.targets.push_back(vocabulary + terms.targets[entry]);
        joined.terms.weights.push_back(terms.weights[entry]);
      }
      vocabulary += column.vocabulary;
    }
    joined.terms.offsets.push_back(joined.terms.targets.size());
  }
  normalise_rows(joined.terms);
  joined.postings = postings_of(joined.terms, vocabulary);
  for (const Column& column : columns) {
    if (!column.ranks.empty()) joined.ranks.push_back(column.ranks);
  }
  return joined;
}

// The headings under which Gephi, Cytoscape, igraph and NetworkX save what they compute. Gephi's
// layout is known by the colours beside it, since x and y alone may be real places.
bool is_derived(const std::string& heading, const Graph& graph) {
  std::string name = lower_case(heading);
  std::erase_if(name, [](char byte) { return !is_letter(byte); });
  constexpr std::array parts{
      "centrality",      "betweenness",        "betweeness",       "closeness",
      "pagerank",        "modularity",         "louvain",          "leiden",
      "eccentricity",    "clusteringcoef",     "shortestpath",     "radiality",
      "layout",          "numberofundirected", "numberofdirected", "neighborhoodconnectivity",
      "topologicalcoef", "weighteddegree",     "componentnumber"};
  constexpr std::array wholes{"degree",     "indegree", "outdegree", "strength",  "triangles",
                              "clustering", "coreness", "stress",    "authority", "hub"};
  constexpr std::array drawn{"x", "y", "z", "r", "g", "b", "size"};
  const auto has = [&](const char* wanted) {
    return std::ranges::count(graph.node_set().attributes, wanted, &Attribute::name) != 0;
  };
  return std::ranges::any_of(
             parts, [&](const char* part) { return name.find(part) != std::string::npos; }) ||
         std::ranges::count(wholes, name) != 0 ||
         (std::ranges::count(drawn, name) != 0 && has("r") && has("g") && has("b"));
}

}  // namespace

void normalise_rows(Adjacency& rows) {
  for (Node node = 0; node < rows.nodes(); ++node) {
    const std::span row(rows.weights.data() + rows.offsets[node], rows.degree(node));
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    for (double& weight : row) weight /= length;
  }
}

AttributeChoice choose_attributes(const Graph& graph, const std::vector<std::string>& ignored,
                                  const Context& context) {
  AttributeChoice choice;
  for (const Attribute& attribute : graph.node_set().attributes) {
    if (std::ranges::count(ignored, attribute.name) != 0) continue;
    if (column_of(attribute, graph.nodes(), context).vocabulary == 0) continue;
    (is_derived(attribute.name, graph) ? choice.derived : choice.useful).push_back(attribute.name);
  }
  return choice;
}

std::vector<AttributeVectors> attribute_vectors(const Graph& graph,
                                                const std::vector<std::string>& columns,
                                                const Context& context) {
  if (columns.empty()) return {};
  std::vector<Column> made(columns.size());
  parallel_each(context, columns.size(), 1, [&](std::size_t index) {
    made[index] =
        column_of(*std::ranges::find(graph.node_set().attributes, columns[index], &Attribute::name),
                  graph.nodes(), serial(context));
  });
  std::vector<AttributeVectors> vectors{side_by_side(made, graph.nodes())};
  vectors[0].name = columns.size() == 1 ? columns[0] : "all attributes";
  if (columns.size() == 1 || columns.size() > most_columns_apart) return vectors;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    vectors.push_back({columns[index], std::move(made[index].terms)});
    if (!made[index].ranks.empty()) vectors.back().ranks.push_back(std::move(made[index].ranks));
  }
  return vectors;
}

}  // namespace nodekin::learned
