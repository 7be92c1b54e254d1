// Formats a table in parallel and writes it in order, in memory that does not grow with the table.
//
// This is double buffering. Rows are formatted in rounds of a few blocks a thread, and the calling
// thread writes out the previous round before it joins the others.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/writers/row_format.hpp"
#include "nodekin/codec.hpp"

namespace nodekin {
namespace {

constexpr std::size_t cells_in_block = 16384;
constexpr std::size_t blocks_a_thread = 8;

struct Block {
  Buffer<char> space;
  std::string_view unwritten;
};

void check_shape(const Table& batch, std::size_t columns) {
  const bool even = std::ranges::all_of(batch.columns, [&](const Column& column) {
    return std::visit([](const auto& cells) { return cells.size(); }, column.cells) == batch.rows();
  });
  if (!even || batch.columns.size() != columns) {
    throw UsageError("a table's columns must be equally long, and the same in every batch");
  }
}

bool is_blank_column(const Column& column) {
  if (const auto* numbers = std::get_if<Buffer<double>>(&column.cells)) {
    return std::ranges::all_of(*numbers, [](double number) { return std::isnan(number); });
  }
  const auto* texts = std::get_if<std::vector<std::string>>(&column.cells);
  return texts != nullptr && std::ranges::all_of(*texts, &std::string::empty);
}

// `--show title` gives source_title and then target_title, though only films may have titles.
// Programs rely on both columns, but a reader is spared the blank one.
std::optional<Table> without_blank_attributes(const Table& table) {
  std::optional<Table> shorter;
  for (std::size_t place = table.columns.size(); place > 1; --place) {
    const Column& source = table.columns[place - 2];
    const Column& target = table.columns[place - 1];
    if (!source.name.starts_with("source_") || target.name != "target_" + source.name.substr(7) ||
        is_blank_column(source) == is_blank_column(target)) {
      continue;
    }
    if (!shorter) shorter = table;
    const std::string& blank = (is_blank_column(source) ? source : target).name;
    std::erase_if(shorter->columns, [&](const Column& column) { return column.name == blank; });
  }
  return shorter;
}

}  // namespace

std::optional<TableFormat> find_table_format(std::string_view name) {
  const std::string lower = lower_case(name);
  if (lower == "table") return TableFormat::table;
  if (lower == "tsv") return TableFormat::tsv;
  if (lower == "csv") return TableFormat::csv;
  if (lower == "json") return TableFormat::json;
  if (lower == "markdown" || lower == "md") return TableFormat::markdown;
  if (lower == "latex" || lower == "tex") return TableFormat::latex;
  if (find_binary_format(name) == BinaryFormat::parquet) return TableFormat::parquet;
  if (find_binary_format(name) == BinaryFormat::arrow) return TableFormat::arrow;
  return std::nullopt;
}

struct TableWriter::State {
  Output* output;
  TableFormat format;
  Context context;
  std::unique_ptr<TableEncoder> encoder;  // It takes the place of all that follows.
  std::unique_ptr<io::RowFormat> rows;
  std::size_t columns = 0;
  std::vector<Block> filling;
  std::vector<Block> filled;

  void flush() {
    for (Block& block : filled) output->write(std::exchange(block.unwritten, {}), context);
  }
};

TableWriter::TableWriter(Output& output, TableFormat format, Context context)
    : state_(std::make_unique<State>(State{&output, format, std::move(context)})) {
  if (is_binary(format)) {
    const Codec* codec = state_->context.codec;
    if (codec == nullptr) throw Error("writing Parquet or Arrow takes nodekin's Python package");
    state_->encoder = codec->encoder(format);
  }
  state_->filling.resize(blocks_a_thread * thread_count(state_->context));
  state_->filled.resize(state_->filling.size());
}

TableWriter::~TableWriter() = default;

void TableWriter::write(const Table& batch) {
  State& state = *state_;
  check_shape(batch, state.rows ? state.columns : batch.columns.size());
  if (state.encoder) return state.encoder->write(batch, *state.output, state.context);
  if (!state.rows) {
    state.columns = batch.columns.size();
    state.rows = is_for_people(state.format)
                     ? io::aligned_rows(batch, state.format, state.context)
                     : io::machine_rows(batch, state.format, state.output->is_terminal());
    state.output->write(state.rows->header(), state.context);
  }
  if (batch.rows() == 0) return;
  state.rows->start(batch, state.context);
  const std::size_t grain = std::max<std::size_t>(1, cells_in_block / state.columns);
  const std::size_t round_rows = grain * state.filling.size();
  for (std::size_t first = 0; first < batch.rows(); first += round_rows) {
    parallel_for(
        state.context, std::min(round_rows, batch.rows() - first), grain, [&](Chunk chunk) {
          if (chunk.worker == 0) state.flush();
          Block& block = state.filling[chunk.begin / grain];
          block.unwritten = state.rows->rows(first + chunk.begin, first + chunk.end, block.space);
        });
    state.flush();
    state.filled.swap(state.filling);
  }
  state.flush();
}

void TableWriter::finish() {
  if (state_->encoder) return state_->encoder->finish(*state_->output, state_->context);
  if (!state_->rows) write({});
  state_->output->write(state_->rows->footer(), state_->context);
}

void write_table(Output& output, const Table& table, TableFormat format, const Context& context) {
  TableWriter writer(output, format, context);
  const auto shorter = is_for_people(format) ? without_blank_attributes(table) : std::nullopt;
  writer.write(shorter ? *shorter : table);
  writer.finish();
}

}  // namespace nodekin
