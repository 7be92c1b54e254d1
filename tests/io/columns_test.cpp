// Graphs from columns in memory.
#include "nodekin/columns.hpp"

#include <array>
#include <cmath>

#include "io/reading.hpp"

namespace nodekin::test {
namespace {

constexpr std::array<std::uint64_t, 4> letter_offsets{0, 1, 2, 3};
constexpr Strings letters{letter_offsets, "abc"};

TEST(FrameReader, ReadsOnlyTheColumnsThatHaveARole) {
  const std::array<std::uint32_t, 3> codes{1, 2, 0};
  const std::array<double, 3> weights{1.5, std::nan(""), 2};
  const std::array<std::int64_t, 3> ids{7, 8, 9};
  DataFrame frame{"frame",
                  {"id", "receiver", "amount", "sender"},
                  {{ids}, {letters, codes}, {weights}, {letters}}};
  const FrameReader strict(frame);
  const FrameReader skipping(frame, {.skip_missing_weights = true});
  const ColumnRoles roles = skipping.roles();
  EXPECT_EQ(std::tuple(roles.source, roles.target, roles.weight), std::tuple(3U, 1U, 2U));

  frame.columns[0] = {};
  EXPECT_EQ(spelled_out(skipping.read(frame.columns)), "a>b:1.5 c>a:2");
  EXPECT_THAT(result_or_error([&] { return spelled_out(strict.read(frame.columns)); }),
              is_error("frame: the weight is missing"));
  frame.columns[2] = {std::span(weights).first(2)};
  EXPECT_THAT(result_or_error([&] { return spelled_out(skipping.read(frame.columns)); }),
              is_error("the same length"));
}

TEST(NodesAndEdges, TakeSourcesOrRowOffsets) {
  const std::array<Node, 2> sources{0, 0};
  const std::array<Node, 2> targets{1, 2};
  const std::array<std::int64_t, 4> offsets{0, 2, 2, 2};
  NodesAndEdges given{.name = "given", .ids = {letters}, .sources = sources, .targets = targets};
  const auto reading = [&] {
    return result_or_error([&] { return spelled_out(read_nodes_and_edges(given)); });
  };
  EXPECT_EQ(reading(), "a-b a-c");
  given.sources = offsets;
  EXPECT_EQ(reading(), "a-b a-c");
  const std::array<std::uint8_t, 3> sides{0, 0, 1};
  given.sides = sides;
  EXPECT_THAT(reading(), is_error("the edge from 'a' to 'b' stays on one side"));
  given.sources = std::span(offsets).subspan(1);
  EXPECT_THAT(reading(), is_error("row offsets"));
}

}  // namespace
}  // namespace nodekin::test
