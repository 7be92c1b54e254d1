// `explain`: why one pair got its score.
#include <array>
#include <memory>

#include "commands.hpp"
#include "inputs.hpp"
#include "io/node_resolver.hpp"
#include "nodekin/query.hpp"
#include "requests/requests.hpp"
#include "run.hpp"

namespace nodekin::cli {
namespace {

struct Request {
  GraphInput input;
  std::array<std::string, 2> names;
  std::optional<Measure> measure;
};

Table explain(Run& run, const Request& request) {
  const Graph graph = run.read(request.input.path, request.input.reading);
  const std::vector<Node> ends = run.timed(
      Phase::read, [&] { return io::require_nodes(graph, request.names, run.context()); });
  const Pair pair{ends.at(0), ends.at(1)};
  const Prepared prepared =
      run.prepare(graph, request.measure ? *request.measure
                                         : announce(run.context(), default_for_pair(graph, pair)));
  return run.timed(Phase::query, [&] { return prepared.explain(pair, run.context()); });
}

}  // namespace

Command explain_command() {
  const auto request = std::make_shared<Request>();
  Command command{"explain", "Show why a pair got its score",
                  "explain friends.tsv Alice Bob -m aa"};
  command.options = {
      measure_option(request->measure, "Default: as in `similar`; auto explains `predict`")};
  add_graph_input(command.options, request->input);
  command.options.push_back({"A", "", "The source", store(request->names[0]), true});
  command.options.push_back({"B", "", "The target", store(request->names[1]), true});
  command.run = [request](Run& run) {
    run.open_output({request->input.path});
    run.write(explain(run, *request));
  };
  return command;
}

}  // namespace nodekin::cli
