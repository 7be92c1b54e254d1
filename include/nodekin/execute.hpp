// A request from its files to its written result, as the command line runs it.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "nodekin/engine.hpp"
#include "nodekin/write.hpp"

namespace nodekin {

/// Every file that the requests read. Throws UsageError if two of them are standard input.
Texts input_paths(std::span<const Request> requests);

/// Whether the requests read or write a format that takes a `Codec`.
bool needs_codec(std::span<const Request> requests);

/// Reads the file of the request's option `graph` with its reading options, and notes the summary.
Graph read_input(const Request& request, const Context& context = {});

/// The format that a path's extension asks for, or empty. Throws UsageError for an extension that
/// promises what cannot be written.
std::string format_by_extension(const std::string& path);
/// The format that the options `format` and `output` ask for, or empty if they leave it open.
/// Throws UsageError for one that the command cannot write.
std::string output_format(const Request& request);

/// Where the options `output` and `format` send a result. Open it before long work, so that a bad
/// path fails at once. A file changes only at `commit`.
class Destination {
 public:
  /// The requests are those of one command line: one for each graph, with the same output.
  explicit Destination(std::span<const Request> requests);

  /// Empty for standard output.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool wants_npy() const { return format_ == "npy"; }
  [[nodiscard]] bool wants_graphml() const { return format_ == "graphml"; }
  [[nodiscard]] TableFormat table_format() const;
  Output& output() { return *output_; }

  void write(const Table& table, const Context& context);
  /// Laid out as the request's command wishes.
  void write(const Request& request, const Result& result, const Context& context);
  void commit() { output_->commit(); }

 private:
  std::string path_;
  std::string format_;
  std::unique_ptr<Output> output_;
};

/// Reads each request's graph in turn and runs the request on it, then writes and commits the
/// results as one.
Timings execute(std::span<const Request> requests, const Context& context = {});

}  // namespace nodekin
