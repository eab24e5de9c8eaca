#include "ui/panels/stack_view.h"

#include "core/trace/call_site.h"
#include "ui/look/strings.h"
#include "ui/look/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QToolButton>

namespace stowage::ui {

StackView::StackView() : m_lines(new QPlainTextEdit) {
    m_lines->setAccessibleName(u"Call stack"_s);
    m_lines->setReadOnly(true);
    m_lines->setTabChangesFocus(true);
    m_lines->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_lines->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);

    auto* copy = new QAction(u"Copy"_s, this);
    copy->setToolTip(u"Copy the whole stack, with its paths and C++ frames"_s);
    connect(copy, &QAction::triggered, this, [this] { QApplication::clipboard()->setText(m_whole); });
    auto* heading = new QHBoxLayout;
    heading->addWidget(makeLabel(u"Stack, innermost first"_s, u"muted"_s), 1);
    heading->addWidget(makeButton(copy));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(heading);
    layout->addWidget(m_lines);
}

void StackView::setStack(const Trace& trace, std::optional<StackId> stack) {
    constexpr int mostLines = 9;
    setVisible(stack.has_value());
    if (!stack) return;
    m_whole = QString::fromStdString(formatStack(trace, *stack, true));
    m_lines->setPlainText(QString::fromStdString(formatStack(trace, *stack, false)).trimmed());
    m_lines->setFixedHeight(std::min(m_lines->blockCount(), mostLines) * m_lines->fontMetrics().lineSpacing() + 26);
}

}  // namespace stowage::ui
