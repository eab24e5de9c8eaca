#include "core/io/html/markup.h"

#include "core/base/text.h"

#include <fmt/format.h>

namespace stowage::html {

std::string escaped(std::string_view text) {
    constexpr std::string_view special = "&<>\"'";
    std::string safe;
    for (const char letter : printable(text)) {
        if (special.find(letter) == std::string_view::npos) {
            safe += letter;
        } else {
            safe += fmt::format("&#{};", static_cast<int>(letter));
        }
    }
    return safe;
}

}  // namespace stowage::html
