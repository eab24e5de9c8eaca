#pragma once

#include <string>
#include <string_view>

namespace stowage::html {

// Makes any text safe between tags and inside a quoted attribute.
std::string escaped(std::string_view text);

}  // namespace stowage::html
