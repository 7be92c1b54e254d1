#include "kernels/role/signatures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/double_double.hpp"
#include "core/parallel.hpp"

namespace nodekin::role {
namespace {

constexpr std::size_t nodes_per_chunk = 512;
// The widest vector, in doubles.
constexpr std::size_t widest_vector = 8;

}  // namespace

Signatures::Signatures(Comparison comparison, Node nodes, std::uint32_t length, double noise,
                       const FillFixed& fill, const Context& context)
    : comparison_(comparison), noise_(noise), length_(length), present_(nodes) {
  // A record is a whole number of SIMD vectors, padded with NaN, which marks a dropped position.
  const std::size_t width =
      (std::max<std::size_t>(length, 1) + widest_vector - 1) / widest_vector * widest_vector;
  logs_at_ = comparison == Comparison::euclidean ? 0 : width;
  stride_ = logs_at_ + width;
  data_.resize((nodes * stride_) + widest_vector);
  const auto make = [&](Node node) {
    double* record = data_.data() + (node * stride_);
    std::fill_n(record, stride_, std::numeric_limits<double>::quiet_NaN());
    present_[node] = fill(node, {record, length}, {record + logs_at_, length}) ? 1 : 0;
  };
  parallel_each(context, nodes, nodes_per_chunk, make, "making signatures");
}

Signatures::Signatures(Comparison comparison, Node nodes,
                       const std::function<std::uint32_t(Node)>& length, double noise,
                       const FillList& fill, const Context& context)
    : comparison_(comparison), noise_(noise), offsets_(std::size_t{nodes} + 1, 0), present_(nodes) {
  for (Node node = 0; node < nodes; ++node) {
    const Offset entries = length(node);
    present_[node] = entries != 0 ? 1 : 0;
    offsets_[node + 1] = offsets_[node] + header + (2 * entries);
  }
  data_.resize(offsets_.back() + widest_vector);
  std::fill_n(data_.data() + offsets_.back(), widest_vector, 0.0);

  const auto make = [&](Node node) {
    double* record = data_.data() + offsets_[node];
    std::fill_n(record, header, 0.0);
    if (!has(node)) return;
    const std::span<double> values(record + header, length(node));
    double* logs = values.data() + values.size();
    double filler = fill(node, values);
    std::ranges::sort(values, std::greater());
    if (values.front() == values.back()) {
      // Uniform lists of any scale get the same bits.
      filler = values.front() == 0 ? 1 : filler / values.front();
      std::ranges::fill(values, 1.0);
    }
    DoubleDouble total;
    for (const double value : values) total += value;
    filler /= total.rounded();
    for (std::size_t index = 0; index < values.size(); ++index) {
      const double value = values[index] /= total.rounded();
      logs[index] = value > 0 ? std::log(value) : 0;
      record[0] += value > 0 ? 1 : 0;
      record[1] += value > filler ? 1 : 0;
    }
    record[2] = filler;
    record[3] = filler > 0 ? std::log(filler) : 0;
  };
  parallel_each(context, nodes, nodes_per_chunk, make, "making signatures");
}

}  // namespace nodekin::role
