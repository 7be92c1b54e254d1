#include "io/spellings.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <memory>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/interner.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t spellings_per_chunk = 4096;

// For each node, the one that stands for all the spellings of its name.
Buffer<Node> representatives(const Parsed& parsed, const Context& context) {
  Interner forms;  // Each name in NFC, after one byte for its side.
  Buffer<Node> form_of(parsed.ids.size());
  Buffer<Node> chosen;  // For each form.
  parallel_each(serial(context), form_of.size(), spellings_per_chunk, [&](Node node) {
    const auto other = composed(parsed.ids[node]);
    const char side = parsed.sides.empty() || parsed.sides[node] == 0 ? 'L' : 'R';
    form_of[node] = forms.intern(side + other.value_or(std::string(parsed.ids[node])));
    if (form_of[node] == chosen.size()) chosen.push_back(node);
    if (!other) chosen[form_of[node]] = node;
  });
  for (Node& form : form_of) form = chosen[form];
  return form_of;
}

}  // namespace

std::optional<std::string> composed(std::string_view name) {
  // Sorting a run of combining marks takes quadratic time, so prose is left as it is.
  constexpr std::size_t longest = 1000;
  // Most names need no look-up: by their first bytes, Latin letters (below U+0300), Cyrillic ones,
  // Chinese characters and Hangul syllables neither change nor combine with what precedes them.
  const auto may_change = [](unsigned char byte) {
    return byte >= 0xcc && byte != 0xd0 && byte != 0xd1 &&
           (byte < 0xe4 || byte == 0xea || byte > 0xed);
  };
  if (name.size() > longest || std::ranges::none_of(name, may_change)) return std::nullopt;
  utf8proc_uint8_t* made = nullptr;
  const auto to_nfc = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                                   std::ssize(name), &made, to_nfc);
  const std::unique_ptr<void, void (*)(void*)> owner(made, std::free);
  if (length < 0) return std::nullopt;
  const std::string_view text(reinterpret_cast<const char*>(made), length);
  return text == name ? std::nullopt : std::optional<std::string>(text);
}

void merge_spellings(Parsed& parsed, const Context& context) {
  if (!parsed.labels.bytes.empty() || !parsed.attributes.empty()) return;
  std::atomic<bool> all_composed = true;
  parallel_each(context, parsed.ids.size(), spellings_per_chunk, [&](Node node) {
    if (all_composed && composed(parsed.ids[node])) all_composed = false;
  });
  if (all_composed) return;

  const Buffer<Node> kept = representatives(parsed, context);
  Buffer<Node> renumbered(kept.size());
  Names ids;
  std::vector<std::uint8_t> sides;
  for (Node node = 0; node < kept.size(); ++node) {
    if (kept[node] != node) continue;
    renumbered[node] = static_cast<Node>(ids.size());
    ids.push_back(parsed.ids[node]);
    if (!parsed.sides.empty()) sides.push_back(parsed.sides[node]);
  }
  if (ids.size() == kept.size()) return;
  parsed.remarks.push_back(counted(kept.size() - ids.size(), "name") +
                           " merged with another Unicode spelling");
  parsed.ids = std::move(ids);
  parsed.labels = {};
  parsed.sides = std::move(sides);
  for (Buffer<Node>* ends : {&parsed.records.sources, &parsed.records.targets}) {
    parallel_each(context, ends->size(), spellings_per_chunk,
                  [&](std::size_t record) { (*ends)[record] = renumbered[kept[(*ends)[record]]]; });
  }
}

}  // namespace nodekin::io
