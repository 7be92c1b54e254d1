// The tables of commands and options, and requests. Text goes in as bytes, since a path may be any.
#include <algorithm>

#include "bindings.hpp"
#include "nodekin/engine.hpp"

namespace nodekin::python {
namespace {

nb::object to_python(const OptionValue& value) {
  const auto convert = []<class Held>(const Held& held) -> nb::object {
    if constexpr (std::is_arithmetic_v<Held>) {
      return nb::cast(held);
    } else if constexpr (std::is_same_v<Held, std::string>) {
      return to_str(held);
    } else if constexpr (std::is_same_v<Held, Texts>) {
      nb::list texts;
      for (const std::string& text : held) texts.append(to_str(text));
      return texts;
    } else if constexpr (std::is_same_v<Held, std::vector<Node>>) {
      return to_array(held);
    } else if constexpr (std::is_same_v<Held, std::vector<Pair>>) {
      return to_arrays(held);
    } else if constexpr (std::is_same_v<Held, std::monostate>) {
      return nb::none();
    } else {
      throw UsageError("labels, graphs and functions cannot be read back from a request");
    }
  };
  return std::visit(convert, value);
}

// A refusal is spelled with this command's keywords, since another's may differ for the same
// option.
void set_value(Request& request, std::string_view name, OptionValue value) {
  try {
    request.set(name, std::move(value));
  } catch (const UsageError& error) {
    const nb::object kind = nb::module_::import_("nodekin._core").attr("UsageError");
    PyErr_SetObject(kind.ptr(), kind(to_note(error.diagnostic(), &request.command())).ptr());
    nb::raise_python_error();
  }
}

void set_texts(Request& request, std::string_view name, const std::vector<nb::bytes>& given) {
  Texts texts(given.size());
  std::ranges::transform(given, texts.begin(), text_of);
  set_value(request, name, std::move(texts));
}

void set_labels(Request& request, std::string_view name,
                const std::vector<std::pair<Node, nb::bytes>>& rows) {
  std::vector<NodeLabel> labels;
  labels.reserve(rows.size());
  for (const auto& [node, text] : rows) labels.push_back({node, text_of(text)});
  request.set(name, std::move(labels));
}

void set_functions(Request& request, std::string_view name, const nb::dict& by_label) {
  std::vector<ScoreFunction> functions;
  for (const auto [label, function] : by_label) {
    // The engine copies and drops these without the GIL.
    const std::shared_ptr<nb::object> callable(new nb::object(nb::borrow(function)),
                                               [](nb::object* held) {
                                                 const nb::gil_scoped_acquire acquired;
                                                 delete held;
                                               });
    const auto score = [callable](const Graph& training, std::span<const Pair> pairs) {
      const nb::gil_scoped_acquire acquired;
      const auto scores = nb::cast<Given<double>>((*callable)(Graph(training), to_arrays(pairs)));
      return std::vector(scores.data(), scores.data() + scores.size());
    };
    functions.push_back({nb::cast<std::string>(label), score});
  }
  request.set(name, std::move(functions));
}

void bind_tables(nb::module_& module) {
  nb::enum_<OptionType> types(module, "OptionType");
#define NODEKIN_OPTION_TYPE(name) types.value(#name, OptionType::name);
#include "nodekin/option_types.def"
#undef NODEKIN_OPTION_TYPE
  nb::enum_<Gives>(module, "Gives")
      .value("table", Gives::table)
      .value("features", Gives::features)
      .value("matrix", Gives::matrix)
      .value("statistics", Gives::statistics)
      .value("evaluation", Gives::evaluation)
      .value("split", Gives::split)
      .value("edges", Gives::edges)
      .value("page", Gives::page)
      .value("nothing", Gives::nothing);
  const auto in_python = [](Audience audience) {
    return audience == Audience::everyone || audience == Audience::python;
  };
  nb::class_<Option>(module, "Option")
      .def_ro("name", &Option::name)
      .def_ro("type", &Option::type)
      .def_ro("opposite", &Option::opposite)
      .def_ro("choices", &Option::choices)
      .def_ro("of_graph", &Option::of_graph)
      .def_ro("required", &Option::required)
      .def_ro("group", &Option::group)
      .def_prop_ro("keyword", &Option::keyword)
      .def_prop_ro("default_text", &Option::default_text)
      .def_prop_ro("help", [](const Option& of) { return in_keywords({.markup = of.help}); })
      .def_prop_ro("offered", [=](const Option& of) { return in_python(of.audience); })
      .def_prop_ro("one_graph_only",
                   [](const Option& of) { return of.per_graph != PerGraph::same; });
  nb::class_<Command>(module, "Command")
      .def_ro("name", &Command::name)
      .def_ro("summary", &Command::summary)
      .def_ro("options", &Command::options)
      .def_ro("arguments", &Command::arguments)
      .def_ro("gives", &Command::gives)
      .def_ro("has_parts", &Command::has_parts)
      .def_prop_ro("offered", [=](const Command& of) { return in_python(of.audience); })
      .def_prop_ro("takes_functions",
                   [](const Command& of) { return of.find("functions") != nullptr; })
      .def_prop_ro("takes_graph", [](const Command& of) { return of.graphs != Graphs::none; })
      .def_prop_ro("takes_several", [](const Command& of) { return of.graphs == Graphs::several; });
  module.def(
      "commands", [] { return std::vector(commands().begin(), commands().end()); },
      nb::rv_policy::reference);
}

// The option of that name in `asked`, or failing that in any command.
const Option* find_anywhere(const std::string& name, const Command* asked) {
  if (const Option* row = asked == nullptr ? nullptr : asked->find(name)) return row;
  for (const Command* described : commands()) {
    if (const Option* row = described->find(name)) return row;
  }
  return nullptr;
}

std::string spell_as_keyword(const Reference& reference, const Command* asked) {
  if (reference.is_command) {
    std::string method = reference.name;
    std::ranges::replace(method, ' ', '_');
    const bool needs_graph = Request(reference.name).command().graphs != Graphs::none;
    return (needs_graph ? "`graph." : "`nodekin.") + method + "()`";
  }
  const Option* row = find_anywhere(reference.name, asked);
  if (row == nullptr) return spell_as_flag(reference);
  const std::string keyword = row->keyword();
  if (row->type == OptionType::flag) {
    return keyword + (reference.name == row->opposite ? "=False" : "=True");
  }
  if (reference.value.empty()) return "`" + keyword + "`";
  const bool number = row->type == OptionType::whole || row->type == OptionType::real;
  return keyword + "=" + (number ? reference.value : '"' + reference.value + '"');
}

}  // namespace

std::string in_keywords(const Diagnostic& diagnostic, const Command* asked) {
  return diagnostic.text(
      [asked](const Reference& named) { return spell_as_keyword(named, asked); });
}

std::vector<Pair> to_pairs(const Pairs& given) {
  if (given.first.size() != given.second.size()) {
    throw UsageError("the pairs' sources and targets differ in length");
  }
  std::vector<Pair> pairs(given.first.size());
  std::ranges::transform(span_of(given.first), span_of(given.second), pairs.begin(),
                         [](Node source, Node target) { return Pair{source, target}; });
  return pairs;
}

nb::tuple to_arrays(std::span<const Pair> pairs) {
  const auto ends = [&](Node Pair::* end) {
    Buffer<Node> nodes(pairs.size());
    std::ranges::transform(pairs, nodes.begin(), end);
    return to_array(std::move(nodes));
  };
  return nb::make_tuple(ends(&Pair::source), ends(&Pair::target));
}

void bind_requests(nb::module_& module) {
  bind_tables(module);
  using Name = std::string_view;
  nb::class_<Request>(module, "Request")
      .def(nb::init<Name>())
      .def_prop_ro("command", &Request::command, nb::rv_policy::reference)
      .def("copy", [](const Request& self) { return self; })
      .def("given", &Request::given)
      .def("get",
           [](const Request& self, Name name) -> Anything { return to_python(self.value(name)); })
      .def("clear", [](Request& self, Name name) { self.set(name, std::monostate()); })
      .def("set_text", [](Request& self, Name name,
                          const nb::bytes& text) { set_value(self, name, text_of(text)); })
      .def("set_texts", set_texts)
      .def("set_nodes",
           [](Request& self, Name name, const Given<Node>& nodes) {
             self.set(name, std::vector(nodes.data(), nodes.data() + nodes.size()));
           })
      .def("set_pairs",
           [](Request& self, Name name, const Pairs& pairs) { self.set(name, to_pairs(pairs)); })
      .def("set_labels", set_labels)
      .def("set_graph",
           [](Request& self, Name name, const Engine& other) {
             self.set(name, std::make_shared<const Engine>(other));
           })
      .def("set_functions", set_functions)
      .def("check", &Request::check)
      .def("to_json", &Request::to_json)
      .def_static("from_json", &Request::from_json);

  nb::class_<BuildOptions>(module, "BuildOptions").def_ro("unweighted", &BuildOptions::unweighted);
  nb::class_<ReadOptions>(module, "ReadOptions")
      .def_ro("two_mode", &ReadOptions::two_mode)
      .def_ro("build", &ReadOptions::build);
  module.def("read_options", read_options);
}

}  // namespace nodekin::python
