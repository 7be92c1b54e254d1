// Writes a role measure's fixed-length signatures as raw doubles, for a peer to search.
//
// Unlike `nodekin embed`, it gives REDD's entries less 1/d, so that the peer loses no digits.
// Usage: bench_signatures GRAPH MEASURE > FILE
#include <cstdio>
#include <span>

#include "kernels/role/role_scorer.hpp"
#include "nodekin/query.hpp"
#include "nodekin/read.hpp"

int main(int argc, char** argv) {
  using namespace nodekin;
  if (argc != 3) return 2;
  const Prepared prepared(read_graph(argv[1]), parse_measure(argv[2]));
  const role::Signatures& signatures = role::signatures_of(prepared.scorer());
  for (Node node = 0; node < signatures.nodes(); ++node) {
    const std::size_t length = signatures.length();
    if (std::fwrite(signatures[node].values, sizeof(double), length, stdout) != length) return 1;
  }
}
