// Character references, with which GML and Pajek write quotes and letters beyond ASCII.
#pragma once

#include <string>
#include <string_view>

namespace nodekin::io {

/// `text` with &#233; &#xe9; &eacute; and the like in UTF-8. Any other ampersand is left alone.
std::string decode_entities(std::string_view text);

}  // namespace nodekin::io
