// `events`: the timed records behind a graph's edges, for a predictor written in Python.
#include "api/options.hpp"

namespace nodekin::api {

CommandDefinition events_command() {
  CommandDefinition definition{
      {.name = "events",
       .summary = "The records behind the edges, with their times; none if the graph has no times",
       .audience = Audience::python}};
  definition.run = [](const Task& task) { return Result{event_table(task.graph())}; };
  return definition;
}

}  // namespace nodekin::api
