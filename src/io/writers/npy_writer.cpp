// NumPy's .npy format, version 1.0: a header that states the shape, then the values row by row.
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "core/wording.hpp"
#include "nodekin/write.hpp"

namespace nodekin {

NpyWriter::NpyWriter(Output& output, std::size_t rows, std::size_t columns, Context context)
    : output_(&output), context_(std::move(context)), expected_(rows * columns) {
  if (output.is_terminal())
    throw UsageError(".npy is binary; write it to a file with " + option("output"));
  using namespace std::string_view_literals;
  // The magic string, the version, and the length that pads the header to 128 bytes.
  constexpr std::string_view start = "\x93NUMPY\x01\x00\x76\x00"sv;
  const std::string description =
      fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({}, {}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', rows, columns);
  output.write(std::string(start) + fmt::format("{:117}\n", description), context_);
}

void NpyWriter::write(std::span<const double> values) {
  output_->write({reinterpret_cast<const char*>(values.data()), values.size_bytes()}, context_);
  written_ += values.size();
}

void NpyWriter::finish() const {
  if (written_ == expected_) return;
  throw Error(fmt::format("the matrix has {} but was given {}", counted(expected_, "cell"),
                          counted(written_, "value")));
}

}  // namespace nodekin
