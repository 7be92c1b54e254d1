// A request as JSON: {"command": "similar", "options": {"k": 5, "node": ["a", "b"]}}.
//
// JSON holds only Unicode, while a path may be any bytes. Such a text is {"bytes": [numbers]}.
#include <cmath>
#include <nlohmann/json.hpp>

#include "api/command.hpp"
#include "core/wording.hpp"
#include "io/naming.hpp"

namespace nodekin {
namespace {

using Json = nlohmann::json;

Json encode_text(const std::string& text) {
  if (io::is_utf8(text)) return text;
  return {{"bytes", std::vector<std::uint8_t>(text.begin(), text.end())}};
}

// A number or a flag gives the text that a user would write for it.
std::string decode_text(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (!json.is_object()) return json.dump();
  const auto bytes = json.at("bytes").get<std::vector<std::uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

Json encode_value(const std::string& name, const OptionValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) return *whole;
  if (const auto* real = std::get_if<double>(&value)) {
    return std::isfinite(*real) ? Json(*real) : Json(std::to_string(*real));
  }
  if (const auto* text = std::get_if<std::string>(&value)) return encode_text(*text);
  const auto* texts = std::get_if<Texts>(&value);
  if (texts == nullptr) throw UsageError(option(name) + " has a value that JSON cannot hold");
  Json list = Json::array();
  for (const std::string& text : *texts) list.push_back(encode_text(text));
  return list;
}

}  // namespace

std::string Request::to_json() const {
  Json options = Json::object();
  for (const auto& [name, held] : values_) options[name] = encode_value(name, *held);
  return Json{{"command", command().name}, {"options", options}}.dump(-1, ' ',
                                                                      /*ensure_ascii=*/true);
}

Request Request::from_json(std::string_view json) try {
  const Json parsed = Json::parse(json);
  Request request(parsed.at("command").get<std::string>());
  for (const auto& [name, given] : parsed.at("options").items()) {
    if (!given.is_array()) {
      request.set(name, decode_text(given));
      continue;
    }
    Texts texts;
    for (const Json& one : given) texts.push_back(decode_text(one));
    request.set(name, std::move(texts));
  }
  return request;
} catch (const Json::exception& error) {
  throw UsageError("this JSON is not a request: " + printable(error.what()));
}

}  // namespace nodekin
