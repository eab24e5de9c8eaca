#pragma once

#include "core/base/result.h"

#include <optional>
#include <stop_token>

namespace stowage {

bool isGzip(std::string_view bytes);
Result<std::string> gunzip(std::string_view bytes, const std::stop_token& stop);

// A file's text as UTF-8. Where the file is that already it is not copied, and must outlive this.
class Text {
public:
    // A byte-order mark selects UTF-16. Without one, what is not valid UTF-8 is taken for Windows-1252, which is how
    // Excel saves CSV in the West.
    static Result<Text> decode(std::string_view bytes);

    std::string_view utf8() const { return m_converted ? *m_converted : m_original; }
    bool wasGuessed() const { return m_guessed; }

private:
    std::string_view m_original;
    std::optional<std::string> m_converted;
    bool m_guessed = false;
};

}  // namespace stowage
