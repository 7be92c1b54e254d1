#include "kernels/walk/relaxation_system.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "kernels/strategies.hpp"
#include "kernels/walk/components.hpp"

namespace nodekin::walk {
namespace {

// Nearer to 1, deflation would lose digits, and conjugate gradients need fewer passes.
constexpr double max_relaxed_radius = 0.99;
// Within this range, no square of a residual overflows or underflows.
constexpr double damping_range = 1e100;
constexpr int max_power_steps = 10;
constexpr std::size_t positions_per_chunk = 4096;

// In the symmetrised system, G = (I − B)⁻¹ = I + B + B G B, and B has an empty diagonal. So
// G(y, y) ≤ 1 + |B e_y|² / (1 − radius), and by the Cauchy–Schwarz inequality a residual r leaves
// an error of at most |r| √(G(y, y) / (1 − radius)) at y. Elimination changes neither G nor that
// bound.
void bound_errors(RelaxationSystem& system, const SeriesSystem& series) {
  const Arcs& in = series.series.arcs.in;
  system.error_over_damping = 0;
  for (Node node = 0; node < in.nodes(); ++node) {
    double squares = 0;
    for (Offset entry = in.begin(node); entry < in.end(node); ++entry) {
      squares += series.steps[entry] * series.steps[entry];
    }
    if (in.rows->degree(node) == 0) continue;
    const double error = std::sqrt((1 + (squares / (1 - system.radius))) / (1 - system.radius));
    system.error_over_damping = std::max(system.error_over_damping, error / series.roots[node]);
    system.error_plain = std::max(system.error_plain, error * series.roots[node]);
  }
}

// Power iteration within the largest component. Any vector would give correct scores, so a rough
// one will do. It starts from the constant vector, which is exact for PageRank.
void find_mode(RelaxationSystem& system, const Context& context) {
  const Arcs in{&system.reduced.core, system.reduced.core.weights};
  const Components components = strong_components(*in.rows, context);
  Node largest = 0;
  for (Node component = 1; component < components.count(); ++component) {
    if (components.members(component).size() > components.members(largest).size())
      largest = component;
  }
  Buffer<double> mode(in.nodes(), 0);
  for (const Node position : components.members(largest)) mode[position] = 1;
  for (int step = 0;; ++step) {
    parallel_each(context, in.nodes(), positions_per_chunk, [&](Node position) {
      SweepNode& node = system.nodes[position];
      node.mode = mode[position];
      node.mode_image = node.mode - (node.damping * in.dot(position, mode));
    });
    double square = 0;
    double image_square = 0;
    system.mode_energy = 0;
    for (const SweepNode& node : system.nodes) {
      square += node.norm_weight * node.mode * node.mode;
      image_square += node.norm_weight * node.mode_image * node.mode_image;
      system.mode_energy += node.norm_weight * node.mode * node.mode_image;
    }
    const double eigenvalue = 1 - (system.mode_energy / square);
    const double cosine = system.mode_energy / std::sqrt(square) / std::sqrt(image_square);
    if (step == max_power_steps || cosine > 1 - 1e-6) return;
    // Keeping some of the old vector stops a two-mode graph from oscillating.
    for (Node position = 0; const SweepNode& node : system.nodes) {
      mode[position++] = (0.75 * (node.mode - node.mode_image) / eigenvalue) + (0.25 * node.mode);
    }
  }
}

// Solves for a random right-hand side with each candidate, until the first has converged.
bool choose_omega(RelaxationSystem& system, const Context& context) {
  SweepBlock block;
  block.clear(system.nodes.size(), system.nodes.size(), narrow_lanes);
  SweepLanes candidates{};
  for (std::size_t lane = 0; lane < narrow_lanes; ++lane) {
    candidates[lane] =
        std::lerp(1, system.plain_omega, static_cast<double>(lane) / (narrow_lanes - 1));
  }
  block.omega = candidates;
  for (Node position = 0; position < system.nodes.size(); ++position) {
    const SweepNode& node = system.nodes[position];
    if (system.mode_energy != 0 && node.mode == 0) continue;
    const double amount = node.damping * static_cast<double>(mix_bits(position + 1) >> 56U);
    std::fill_n(block.residual() + (position * narrow_lanes), narrow_lanes, amount);
    system.aim_correction(block, position);
  }
  const double start = system.relax(block, context)[0];
  for (std::size_t sweeps = 1; sweeps < system.max_sweeps; ++sweeps) {
    const SweepLanes norms = system.relax(block, context);
    const auto* best = std::min_element(norms.begin(), norms.begin() + narrow_lanes);
    system.omega = candidates[best - norms.begin()];
    if (*best <= start * series_accuracy) return true;
  }
  return false;
}

}  // namespace

std::optional<RelaxationSystem> RelaxationSystem::make(const SeriesSystem& system,
                                                       const Context& context) {
  const NeumannSeries& series = system.series;
  if (!allows(context, Strategy::relaxation) || series.arcs.in.size() == 0 ||
      series.radius > max_relaxed_radius) {
    return std::nullopt;
  }
  Buffer<double> damping = series.damping;
  for (Node node = 0; node < damping.size(); ++node) {
    // No walk leaves a node without arcs, so its damping may be anything.
    if (series.arcs.out.rows->degree(node) == 0) damping[node] = 1;
    if (damping[node] > damping_range || damping[node] < 1 / damping_range) return std::nullopt;
  }
  RelaxationSystem made{system.symmetric(), series.radius,
                        eliminate(series.arcs, damping, context)};
  ReducedSystem& reduced = made.reduced;
  for (const Node node : reduced.order) made.plain_damping.push_back(damping[node]);
  for (Node position = 0; position < reduced.core.nodes(); ++position) {
    const double own = reduced.damping[position];
    made.nodes.push_back(
        {own, (made.symmetric ? 1 : system.tails[reduced.order[position]]) / own, 0, 0});
  }
  if (made.symmetric) bound_errors(made, system);
  if (made.symmetric && !made.nodes.empty() && allows(context, Strategy::deflation))
    find_mode(made, context);
  reduced.core.targets.resize(reduced.core.targets.size() + arcs_ahead, 0);
  made.plain_omega = 2 / (1 + std::sqrt(1 - (made.radius * made.radius)));
  // A pass of the other solver costs several times as much as a sweep.
  made.max_sweeps = 16 + static_cast<std::size_t>(2 * series_passes(made.radius, made.symmetric));
  if (!choose_omega(made, context)) return std::nullopt;
  return made;
}

void RelaxationSystem::aim_correction(SweepBlock& block, std::size_t position) const {
  if (nodes[position].mode == 0) return;
  const double share = nodes[position].norm_weight * nodes[position].mode / mode_energy;
  for (std::size_t lane = 0; lane < block.lanes; ++lane) {
    block.correction[lane] += share * block.residual()[(position * block.lanes) + lane];
  }
}

SweepLanes RelaxationSystem::relax(SweepBlock& block, const Context& context) const {
  const SweepSums sums =
      sweep({&reduced.core, reduced.core.weights}, nodes, symmetric, block, context);
  SweepLanes norms{};
  for (std::size_t lane = 0; lane < block.lanes; ++lane) {
    // The correction made the residual orthogonal to the mode, and the next one restores that.
    block.correction[lane] = mode_energy == 0 ? 0 : -sums.moved[lane] / mode_energy;
    // A residual is now what its node kept, and what later nodes have sent to it.
    const double most_sent = block.omega[lane] * (1 + cut_error);
    norms[lane] = symmetric ? std::sqrt(sums.norm[lane]) * (most_sent - 1 + (radius * most_sent))
                            : sums.norm[lane] * (most_sent - 1 + most_sent);
  }
  return norms;
}

}  // namespace nodekin::walk
