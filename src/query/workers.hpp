// A scorer's workers for one parallel loop, each made when its thread first needs it.
#pragma once

#include <memory>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/scorer.hpp"

namespace nodekin {

class Workers {
 public:
  Workers(const Scorer& scorer, const Context& context)
      : scorer_(scorer), context_(serial(context)), workers_(thread_count(context)) {}

  Worker& operator[](Chunk chunk) {
    std::unique_ptr<Worker>& worker = workers_[chunk.worker];
    if (!worker) worker = scorer_.worker(context_);
    return *worker;
  }

  /// The sources for one chunk: the scorer's batch size, or fewer if that would leave threads idle.
  [[nodiscard]] std::size_t grain(std::size_t sources) const {
    return std::min(scorer_.batch_size(), (sources / workers_.size()) + 1);
  }

 private:
  const Scorer& scorer_;
  Context context_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace nodekin
