#pragma once

#include "core/model/trace.h"

#include <QWidget>

class QPlainTextEdit;

namespace stowage::ui {

// A call stack without its C++ frames, and a button that copies all of it.
class StackView : public QWidget {
public:
    StackView();

    // Without a stack, it hides.
    void setStack(const Trace& trace, std::optional<StackId> stack);

private:
    QPlainTextEdit* m_lines;
    QString m_whole;
};

}  // namespace stowage::ui
