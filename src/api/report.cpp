// `report`: only its options. The Python package makes the page.
#include "api/options.hpp"

namespace nodekin::api {

CommandDefinition report_command() {
  return {
      {.name = "report",
       .summary = "Write one page on what is in a graph, and which measure to trust",
       .example = "report friends.tsv -o report.html",
       .options = {measures_option("Measures to compare (default: those that finish soon)"),
                   count_option("runs", "How many random splits (default: by the graph's size)")},
       .gives = Gives::page,
       .audience = Audience::command_line}};
}

}  // namespace nodekin::api
