#pragma once

#include "core/base/text.h"

#include <QString>

#include <fmt/format.h>

namespace stowage::ui {

using namespace Qt::StringLiterals;

// Converts text for display, replacing control characters. Never use it for text that goes back into a document.
inline QString uiText(std::string_view text) {
    return QString::fromStdString(printable(text));
}

template <class First, class... Rest>
QString uiText(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest) {
    return uiText(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...));
}

// Qt guesses whether a tooltip holds markup. This escapes plain text so that it stays plain, and lets long text wrap.
inline QString plainTip(const QString& text) {
    if (text.isEmpty()) return {};
    const QString whiteSpace = text.size() > 90 ? u"pre-wrap"_s : u"pre"_s;
    return u"<p style='white-space:%1'>%2</p>"_s.arg(whiteSpace, text.toHtmlEscaped());
}

// In menus and on buttons, an ampersand would mark a shortcut.
inline QString plainMenuText(QString text) {
    return text.replace(u'&', u"&&"_s);
}

inline QString asSentence(QString text) {
    if (text.isEmpty()) return text;
    text[0] = text[0].toUpper();
    return text.endsWith(u'.') || text.endsWith(u'?') ? text : text + u'.';
}

}  // namespace stowage::ui
