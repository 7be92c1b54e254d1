#include "io/graph_formats/entities.hpp"

#include <charconv>
#include <cstdint>
#include <pugixml.hpp>

#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

// The characters of ISO 8859-1 from 160 on, which GML's specification writes by name.
constexpr std::string_view latin_names =
    "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg "
    "plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest"
    " Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute"
    " Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc "
    "Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute "
    "ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide "
    "oslash ugrave uacute ucirc uuml yacute thorn yuml ";

// The character that `name` stands for between & and ; or 0.
std::uint32_t code_of(std::string_view name) {
  if (name.starts_with('#')) {
    const bool hex = name.starts_with("#x") || name.starts_with("#X");
    const char* end = name.data() + name.size();
    std::uint32_t code = 0;
    const bool whole =
        std::from_chars(name.data() + (hex ? 2 : 1), end, code, hex ? 16 : 10).ptr == end;
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return whole && code <= 0x10ffff && !surrogate ? code : 0;
  }
  if (name == "amp") return '&';
  if (name == "quot") return '"';
  if (name == "apos") return '\'';
  if (name == "lt") return '<';
  if (name == "gt") return '>';
  std::string_view names = latin_names;
  for (std::uint32_t code = 160; code < 256; ++code) {
    if (take_word(names) == name) return code;
  }
  return 0;
}

}  // namespace

std::string decode_entities(std::string_view text) {
  constexpr std::size_t longest_reference = 12;
  std::string decoded;
  for (std::size_t start = 0; (start = text.find('&')) != std::string_view::npos;) {
    decoded += text.substr(0, start);
    text.remove_prefix(start + 1);
    const std::size_t end = text.substr(0, longest_reference).find(';');
    const std::uint32_t code = end == std::string_view::npos ? 0 : code_of(text.substr(0, end));
    decoded += code == 0 ? "&" : pugi::as_utf8(std::wstring(1, static_cast<wchar_t>(code)));
    if (code != 0) text.remove_prefix(end + 1);
  }
  return decoded += text;
}

}  // namespace nodekin::io
