// Chooses the index. Signatures that do not depend on their partner share one wide tree.
#include "kernels/role/index.hpp"

#include <array>

#include "kernels/role/hellinger.hpp"

namespace nodekin::role {
namespace {

class TreeSearcher : public Searcher {
 public:
  TreeSearcher(const HellingerEmbedder& embedder, const WideTree& tree, bool lists,
               const Context& context)
      : embedder_(embedder), tree_(tree), lists_(lists), context_(context) {}

  [[nodiscard]] std::size_t batch_size() const override { return WideTree::max_batch; }

  void find(std::span<const Query> queries) override {
    std::array<TreeQuery, WideTree::max_batch> embedded;
    for (std::size_t index = 0; index < queries.size(); ++index) {
      const auto& [signature, visitor] = queries[index];
      if (lists_) HellingerEmbedder::sum_tails(signature, tails_);
      embedder_.write(signature, tails_, embeddings_[index].data());
      embedded[index] = {&embeddings_[index], visitor};
    }
    tree_.search({embedded.data(), queries.size()}, queue_, context_);
    queue_.flush();
  }

 private:
  const HellingerEmbedder& embedder_;
  const WideTree& tree_;
  bool lists_;
  const Context& context_;
  VisitQueue queue_;
  std::vector<double> tails_;
  std::array<Embedding, WideTree::max_batch> embeddings_{};
};

class TreeIndex : public Index {
 public:
  TreeIndex(const Signatures& signatures, std::span<const Node> nodes, const Context& context)
      : embedder_(signatures),
        tree_(embedder_.tree(signatures, nodes, context)),
        lists_(!signatures.fixed()) {}

  [[nodiscard]] std::unique_ptr<Searcher> searcher(const Context& context) const override {
    return std::make_unique<TreeSearcher>(embedder_, tree_, lists_, context);
  }
  [[nodiscard]] std::span<const Node> order() const override { return tree_.nodes(); }

 private:
  HellingerEmbedder embedder_;
  WideTree tree_;
  bool lists_;
};

}  // namespace

std::unique_ptr<Index> make_index(const Signatures& signatures, std::span<const Node> nodes,
                                  const Context& context) {
  if (signatures.comparison() == Comparison::padded) {
    return make_padded_index(signatures, nodes, context);
  }
  return std::make_unique<TreeIndex>(signatures, nodes, context);
}

}  // namespace nodekin::role
