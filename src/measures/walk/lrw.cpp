// Local random walk: the probability that a short walk joins the pair, if it starts at a node drawn
// in proportion to its degree.
#include "measures/walk/walk.hpp"

namespace nodekin::measures {

Definition lrw() {
  return random_walk({.name = "lrw",
                      .title = "Local random walk",
                      .formula = "(k_x/2m)·P^t(x,y) + (k_y/2m)·P^t(y,x)",
                      .source = "Liu and Lü (2010)"},
                     /*superposed=*/false);
}

}  // namespace nodekin::measures
