// Nearest neighbours by projection onto a line, for embeddings that lie close to one, as REDD's do
// on a large weighted graph.
//
// Two points are at least as far apart as their projections. So the nodes are sorted by projection,
// in O(n log n) time, and a search scans outwards from the query's. That is exact for any points,
// but is faster than a tree only if they are about as close to the line as their projections are to
// each other.
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/role/hellinger.hpp"
#include "kernels/role/index.hpp"

namespace nodekin::role {
namespace {

constexpr std::size_t sample_size = 64;
constexpr std::size_t items_per_task = 4096;
// How many extra nodes a search may have to visit, on average, because points are off the line.
constexpr std::size_t max_added = 16;
constexpr std::size_t positions_ahead = 64;

class Line {
 public:
  struct Projection {
    double along;
    double off_line;  // NaN if a coordinate is missing.
    double error;     // How far rounding may have moved it.
  };

  Line(const HellingerEmbedder& embedder, const Signature& from, const Signature& to)
      : embedder_(embedder) {
    embedder.write(from, {}, origin_.data());
    embedder.write(to, {}, direction_.data());
    for (std::size_t axis = 0; axis < embedder.width(); ++axis) {
      direction_[axis] -= origin_[axis];
      length_ = std::hypot(length_, direction_[axis]);
    }
    for (double& coordinate : direction_) coordinate /= length_;
  }

  // The distance between the two signatures that define the line.
  [[nodiscard]] double length() const { return length_; }

  template <bool WithOffLine>
  [[nodiscard]] Projection project(const Signature& signature) const {
    Embedding embedding;
    embedder_.write(signature, {}, embedding.data());
    Projection projection{};
    for (std::size_t axis = 0; axis < embedder_.width(); ++axis) {
      projection.error += 1e-14 * (std::abs(embedding[axis]) + std::abs(origin_[axis]));
      projection.along += (embedding[axis] -= origin_[axis]) * direction_[axis];
    }
    for (std::size_t axis = 0; WithOffLine && axis < embedder_.width(); ++axis)
      projection.off_line += std::abs(embedding[axis] - (projection.along * direction_[axis]));
    return projection;
  }

 private:
  HellingerEmbedder embedder_;
  Embedding origin_{};
  Embedding direction_{};
  double length_ = 0;
};

// The line through the quartiles of a sample, which no outlier moves. None if most of the sample is
// far from it.
std::optional<Line> fit_line(const Signatures& signatures, std::span<const Node> nodes) {
  std::vector<Signature> sample;
  for (std::size_t draw = 0; draw < sample_size; ++draw) {
    sample.push_back(signatures[nodes[draw * nodes.size() / sample_size]]);
    if (std::isnan(sample.back().logs[0])) return std::nullopt;
  }
  std::ranges::sort(sample, {}, [](const Signature& signature) { return signature.logs[0]; });
  const Line line(HellingerEmbedder(signatures), sample[sample_size / 4],
                  sample[sample_size * 3 / 4]);
  const double gap = 2 * line.length() / static_cast<double>(nodes.size());
  const std::size_t near = std::ranges::count_if(sample, [&](const Signature& signature) {
    return line.project<true>(signature).off_line <= max_added * gap;
  });
  return 2 * near > sample_size ? std::optional(line) : std::nullopt;
}

struct LineItem {
  double along;
  float off_line;
  Node node;
};

// A parallel sort: partitions the items at their median until the parts are small, and then sorts
// each part.
void sort_along(std::span<LineItem> items, const Context& context) {
  const auto bound = [&](std::size_t part, std::size_t parts) {
    return items.data() + (part * items.size() / parts);
  };
  std::size_t parts = 1;
  for (; items.size() / parts > 4 * items_per_task; parts *= 2) {
    parallel_each(context, parts, 1, [&](std::size_t part) {
      std::ranges::nth_element(bound(part, parts), bound((2 * part) + 1, 2 * parts),
                               bound(part + 1, parts), {}, &LineItem::along);
    });
  }
  parallel_each(context, parts, 1, [&](std::size_t part) {
    std::ranges::sort(bound(part, parts), bound(part + 1, parts), {}, &LineItem::along);
  });
}

// Whether the points are close enough to the line: on average, few other projections lie within a
// point's distance from the line of its own.
bool thin(std::span<const LineItem> items, const Context& context) {
  std::atomic<std::size_t> added = 0;
  parallel_for(context, items.size(), items_per_task, [&](Chunk chunk) {
    std::size_t sum = 0;
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      const auto [along, off_line, node] = items[index];
      if (index >= 2 && index + 2 < items.size() && items[index - 2].along < along - off_line &&
          items[index + 2].along > along + off_line) {
        continue;
      }
      sum += std::ranges::upper_bound(items, along + off_line, {}, &LineItem::along) -
             std::ranges::lower_bound(items, along - off_line, {}, &LineItem::along);
    }
    added += sum;
  });
  return added <= max_added * items.size();
}

class LineIndex : public Index {
 public:
  LineIndex(const Signatures& signatures, Line line, std::span<const LineItem> items,
            const Context& context)
      : signatures_(signatures),
        line_(std::move(line)),
        positions_(items.size() + 2),
        nodes_(items.size() + 2) {
    positions_.front() = -infinity;
    positions_.back() = infinity;
    parallel_each(context, items.size(), 16 * items_per_task, [&](std::size_t index) {
      positions_[index + 1] = items[index].along;
      nodes_[index + 1] = items[index].node;
    });
  }

  [[nodiscard]] std::unique_ptr<Searcher> searcher(const Context& /*context*/) const override {
    return std::make_unique<LineSearcher>(*this);
  }
  [[nodiscard]] std::span<const Node> order() const override {
    return std::span(nodes_).subspan(1, nodes_.size() - 2);
  }

 private:
  class LineSearcher : public Searcher {
   public:
    explicit LineSearcher(const LineIndex& index) : index_(index) {}

    void find(std::span<const Query> queries) override {
      for (const auto& [signature, visitor] : queries) scan_outwards(signature, *visitor);
    }

   private:
    // Sets `start_` to a query's position. Queries mostly come in the index's order, so a short
    // linear search comes before a binary one. It prefetches the nodes ahead, because a query that
    // covers only some sources skips nodes that are still its results.
    void move_to(double along) {
      const Buffer<double>& positions = index_.positions_;
      const auto ahead = [&] { return std::min(start_ + positions_ahead, positions.size() - 2); };
      if (!(positions[start_] <= along && along <= positions[ahead()])) {
        start_ = std::ranges::lower_bound(positions, along) - positions.begin();
        return;
      }
      while (positions[++start_] < along) index_.signatures_.prefetch(index_.nodes_[ahead()]);
    }

    void scan_outwards(const Signature& signature, Visitor& visitor) {
      const Buffer<double>& positions = index_.positions_;
      const Line::Projection own = index_.line_.project<false>(signature);
      move_to(own.along);
      std::size_t below = start_ - 1;
      std::size_t above = start_;
      for (;;) {
        // The radius is kept finite, so that the scan stops at the infinite sentinels at both ends.
        const double radius =
            std::min(visitor.radius() + own.error, std::numeric_limits<double>::max());
        std::array<Node, visit_size> nodes;
        std::size_t taken = 0;
        for (; taken < visit_size; ++taken) {
          const double down = own.along - positions[below];
          const double up = positions[above] - own.along;
          if (std::min(down, up) > radius) break;
          const auto downwards = static_cast<std::size_t>(down < up);
          nodes[taken] = index_.nodes_[above - (downwards * (above - below))];
          below -= downwards;
          above += 1 - downwards;
        }
        if (taken == 0) return;
        visitor.visit({nodes.data(), taken});
      }
    }

    const LineIndex& index_;
    std::size_t start_ = 0;  // The previous query's position.
  };

  const Signatures& signatures_;
  Line line_;
  Buffer<double> positions_;  // Ascending, from −∞ to ∞.
  Buffer<Node> nodes_;        // The node at each position.
};

}  // namespace

std::unique_ptr<Index> make_line_index(const Signatures& signatures, std::span<const Node> nodes,
                                       const Context& context) {
  const std::optional<Line> line = fit_line(signatures, nodes);
  if (!line) return nullptr;
  Buffer<LineItem> items(nodes.size());
  std::atomic<bool> whole = true;
  parallel_each(context, nodes.size(), items_per_task, [&](std::size_t index) {
    const Line::Projection projection = line->project<true>(signatures[nodes[index]]);
    items[index] = {projection.along, static_cast<float>(projection.off_line + projection.error),
                    nodes[index]};
    if (std::isnan(projection.off_line)) whole = false;
  });
  if (!whole) return nullptr;
  sort_along(items, context);
  return thin(items, context) ? std::make_unique<LineIndex>(signatures, *line, items, context)
                              : nullptr;
}

}  // namespace nodekin::role
