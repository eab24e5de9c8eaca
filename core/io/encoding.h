#pragma once

#include "core/base/result.h"

#include <optional>

namespace stowage {

inline constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

// A file's text as UTF-8 without a byte-order mark. A file in UTF-8 is not copied, and must outlive this.
struct DecodedText {
    std::string_view original;
    std::optional<std::string> converted;
    bool assumedWindows1252 = false;

    std::string_view utf8() const { return converted ? *converted : original; }
};

// Text that is not Unicode is read as Windows-1252, as Excel saves CSV in the West. Binary data is left as it is.
Result<DecodedText> decodeText(std::string_view bytes);

}  // namespace stowage
