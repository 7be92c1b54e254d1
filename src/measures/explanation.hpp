// Why a pair got its value: the steps that led to it, and parts that add up to it.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "nodekin/names.hpp"

namespace nodekin {

class Explanation {
 public:
  static constexpr double blank = std::numeric_limits<double>::quiet_NaN();

  /// What a line is about: some words, or a node and its name.
  struct Item {
    Item(const char* words = "") : text(words) {}
    Item(std::string words, std::optional<Node> named = {}) : text(std::move(words)), node(named) {}
    std::string text;
    std::optional<Node> node;
  };

  struct Line {
    std::string step;
    Item item;
    double source = blank;  ///< What the item is for each of the two nodes, where they differ.
    double target = blank;
    double value = blank;
  };

  /// A quantity that the measure works out on the way.
  void step(Line line) { lines_.push_back(std::move(line)); }
  /// A term of the score or, for a role measure, of the divergence.
  void part(Item item, double value, double source = blank, double target = blank) {
    step({"part", std::move(item), source, target, value});
  }

  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

 private:
  std::vector<Line> lines_;
};

}  // namespace nodekin
