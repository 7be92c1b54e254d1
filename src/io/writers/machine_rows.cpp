// TSV, CSV and JSON rows. Printing the numbers in their shortest exact form is the main cost.
//
// Each node's name is quoted once, into a 16-byte slot. Writing a name is then one prefetched cache
// miss and one fixed-size copy. The three formats differ only in how they quote names and in the
// fixed text around cells, so they share one loop.
#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <map>
#include <vector>

#include "core/parallel.hpp"
#include "io/writers/quoting.hpp"
#include "io/writers/row_format.hpp"

namespace nodekin::io {
namespace {

// Text of up to 15 bytes. A longer one is kept elsewhere.
struct Slot {
  static constexpr std::uint8_t too_long = 0xff;
  std::array<char, 15> text;
  std::uint8_t size;

  static Slot of(std::string_view text) {
    Slot slot{{}, too_long};
    if (text.size() <= slot.text.size()) slot.size = text.copy(slot.text.data(), text.size());
    return slot;
  }
  char* copy_to(char* out) const {
    std::memcpy(out, this, sizeof(Slot));
    return out + size;
  }
};

struct QuotedNames {
  static constexpr std::size_t block = 4096;
  Graph graph;  // Keeps the names alive, since their address is this object's key.
  Buffer<Slot> slots;
  std::vector<std::string> long_names;  // Concatenated, one string for each block of nodes.

  // What the slot of a long name holds instead.
  struct [[gnu::packed]] Place {
    std::uint64_t offset;
    std::uint32_t size;
  };

  QuotedNames(Graph named, TableFormat format, bool terminal, const Context& context)
      : graph(std::move(named)), slots(graph.nodes()), long_names(graph.nodes() / block + 1) {
    const Names& names = graph.names();
    parallel_each(context, graph.nodes(), block, [&](Node node) {
      const std::string cell = quote_cell(names[node], format, terminal);
      slots[node] = Slot::of(cell);
      if (slots[node].size != Slot::too_long) return;
      std::string& store = long_names[node / block];
      const Place place{store.size(), static_cast<std::uint32_t>(cell.size())};
      std::memcpy(slots[node].text.data(), &place, sizeof place);
      store += cell;
    });
  }

  [[nodiscard]] std::string_view long_name(Node node) const {
    Place place{};
    std::memcpy(&place, slots[node].text.data(), sizeof place);
    return {long_names[node / block].data() + place.offset, place.size};
  }
};

// One column of the current batch. One of the pointers to cells is set.
struct ColumnView {
  std::string prefix;  // What precedes the cell.
  Slot short_prefix{};
  const double* numbers = nullptr;
  const std::uint32_t* integers = nullptr;
  const std::string* texts = nullptr;
  const Node* nodes = nullptr;
  const QuotedNames* names = nullptr;
};

// Enough for a number, or for the whole of a slot.
constexpr std::size_t widest_cell = 32;

class MachineRows final : public RowFormat {
 public:
  MachineRows(const Table& first, TableFormat format, bool terminal)
      : format_(format), terminal_(terminal), header_(json() ? "[" : "") {
    for (const Column& column : first.columns) {
      const std::string name = quote_cell(column.name, format, terminal);
      std::string& prefix = prefixes_.emplace_back();
      if (json()) {
        prefix = (prefixes_.size() == 1 ? ",\n{" : ",") + name + ":";
      } else {
        if (prefixes_.size() > 1) prefix.push_back(format == TableFormat::csv ? ',' : '\t');
        header_ += prefix + name;
      }
      row_room_ += prefix.size() + widest_cell;
    }
    if (!json()) header_ += '\n';
  }

  [[nodiscard]] std::string header() const override { return header_; }
  [[nodiscard]] std::string footer() const override { return json() ? "\n]\n" : ""; }

  void start(const Table& batch, const Context& context) override {
    rows_before_ += rows_;
    rows_ = batch.rows();
    views_.clear();
    for (const Column& column : batch.columns) {
      const std::string& prefix = prefixes_[views_.size()];
      ColumnView& view = views_.emplace_back(ColumnView{prefix, Slot::of(prefix)});
      if (const auto* numbers = std::get_if<Buffer<double>>(&column.cells)) {
        view.numbers = numbers->data();
      } else if (const auto* integers = std::get_if<Buffer<std::uint32_t>>(&column.cells)) {
        view.integers = integers->data();
      } else if (const auto* texts = std::get_if<std::vector<std::string>>(&column.cells)) {
        view.texts = texts->data();
      } else {
        const auto& [graph, nodes] = std::get<NodeColumn>(column.cells);
        view.nodes = nodes.data();
        view.names =
            &quoted_.try_emplace(&graph.names(), graph, format_, terminal_, context).first->second;
      }
    }
  }

  std::string_view rows(std::size_t begin, std::size_t end, Buffer<char>& space) const override {
    // Every cell of bounded size fits in this much, so only long text has to check for room.
    const std::size_t room = (end - begin) * row_room_;
    if (space.size() < room) space.resize(room);
    char* out = space.data();
    const auto append = [&](std::string_view text) {
      const auto used = static_cast<std::size_t>(out - space.data());
      if (used + text.size() + room > space.size()) space.resize(2 * (used + text.size()) + room);
      out = space.data() + used;
      out += text.copy(out, text.size());
    };
    const char row_end = json() ? '}' : '\n';
    for (std::size_t row = begin; row < end; ++row) {
      for (const ColumnView& view : views_) {
        if (view.short_prefix.size != Slot::too_long) {
          out = view.short_prefix.copy_to(out);
        } else {
          append(view.prefix);
        }
        if (view.numbers != nullptr) {
          out = write_number(out, view.numbers[row]);
        } else if (view.integers != nullptr) {
          out = std::to_chars(out, out + widest_cell, view.integers[row]).ptr;
        } else if (view.texts != nullptr) {
          append(quote_cell(view.texts[row], format_, terminal_));
        } else {
          const Slot* slots = view.names->slots.data();
          __builtin_prefetch(slots + view.nodes[std::min(row + 16, rows_ - 1)]);
          if (const Slot& slot = slots[view.nodes[row]]; slot.size != Slot::too_long) {
            out = slot.copy_to(out);
          } else {
            append(view.names->long_name(view.nodes[row]));
          }
        }
      }
      *out++ = row_end;
    }
    // Each JSON row brings the comma before it, which the very first must not have.
    return {space.data() + (json() && rows_before_ + begin == 0 ? 1 : 0), out};
  }

 private:
  [[nodiscard]] bool json() const { return format_ == TableFormat::json; }

  char* write_number(char* out, double value) const {
    if (std::isfinite(value)) return fmt::format_to(out, FMT_COMPILE("{}"), value);
    if (std::isnan(value)) return Slot::of(json() ? "null" : "").copy_to(out);
    if (value < 0) *out++ = '-';
    // JSON has no word for infinity, but its readers round this number to it.
    return Slot::of(json() ? "1e999" : "inf").copy_to(out);
  }

  TableFormat format_;
  bool terminal_;
  std::string header_;
  std::vector<std::string> prefixes_;
  std::size_t row_room_ = 1;
  std::map<const Names*, QuotedNames> quoted_;
  std::vector<ColumnView> views_;
  std::size_t rows_ = 0;
  std::size_t rows_before_ = 0;
};

}  // namespace

std::unique_ptr<RowFormat> machine_rows(const Table& first, TableFormat format, bool terminal) {
  return std::make_unique<MachineRows>(first, format, terminal);
}

}  // namespace nodekin::io
