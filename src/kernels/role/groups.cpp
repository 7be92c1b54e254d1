#include "kernels/role/groups.hpp"

#include <bit>
#include <cstring>
#include <map>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace nodekin::role {
namespace {

// Equal values nearly always have equal logs, so the logs are not hashed.
std::uint64_t hash_of(const Signature& signature) {
  auto hash = std::bit_cast<std::uint64_t>(signature.filler);
  for (const double value : std::span(signature.values, signature.length)) {
    hash = std::rotl(hash, 23) + mix_bits(std::bit_cast<std::uint64_t>(value));
  }
  return mix_bits(hash);
}

}  // namespace

bool same_signature(const Signatures& signatures, Node first, Node second) {
  const std::span<const double> one = signatures.record(first);
  const std::span<const double> other = signatures.record(second);
  return one.size() == other.size() && std::memcmp(one.data(), other.data(), one.size_bytes()) == 0;
}

Groups group_equal(const Signatures& signatures, std::span<const std::uint8_t> candidates,
                   const Context& context) {
  Buffer<Node> members;
  for (Node node = 0; node < signatures.nodes(); ++node) {
    if (signatures.has(node) && (candidates.empty() || candidates[node] != 0))
      members.push_back(node);
  }
  Buffer<std::uint64_t> hashes(members.size());
  parallel_each(context, members.size(), 4096,
                [&](std::size_t index) { hashes[index] = hash_of(signatures[members[index]]); });

  // Open addressing. A slot holds the latest member of its group.
  struct Slot {
    Node last;
    std::uint32_t check;
  };
  Buffer<Slot> slots(std::bit_ceil((2 * members.size()) + 1), {no_node, 0});
  const std::size_t mask = slots.size() - 1;
  Groups groups{{}, Buffer<Node>(signatures.nodes(), no_node)};
  parallel_each(serial(context), members.size(), 1U << 16U, [&](std::size_t index) {
    if (index + 16 < members.size()) __builtin_prefetch(&slots[hashes[index + 16] & mask]);
    const Node node = members[index];
    const auto check = static_cast<std::uint32_t>(hashes[index] >> 32U);
    std::size_t position = hashes[index] & mask;
    while (slots[position].last != no_node &&
           (slots[position].check != check ||
            !same_signature(signatures, slots[position].last, node))) {
      position = (position + 1) & mask;
    }
    if (slots[position].last == no_node) {
      groups.representatives.push_back(node);
    } else {
      groups.next[slots[position].last] = node;
    }
    slots[position] = {node, check};
  });
  return groups;
}

std::vector<Buffer<Node>> sort_by_shape(const Signatures& signatures, std::span<const Node> nodes,
                                        bool by_support) {
  if (signatures.fixed() && !nodes.empty()) return {Buffer<Node>(nodes.begin(), nodes.end())};
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool>, Buffer<Node>> shapes;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (index + 16 < nodes.size()) signatures.prefetch(nodes[index + 16]);
    const Signature signature = signatures[nodes[index]];
    shapes[{signature.length, by_support ? signature.support : 0, signature.filler > 0}].push_back(
        nodes[index]);
  }
  std::vector<Buffer<Node>> parts;
  parts.reserve(shapes.size());
  for (auto& [shape, members] : shapes) parts.push_back(std::move(members));
  return parts;
}

}  // namespace nodekin::role
