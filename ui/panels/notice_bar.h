#pragma once

#include <QFrame>

class QLabel;

namespace stowage::ui {

// An error or some warnings, inside the window and in nobody's way. It stays until it is dismissed or replaced.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    NoticeBar();

    void showError(const QString& message);

    // With none, it hides.
    void showWarnings(const QStringList& warnings);

    QString text() const;

private:
    void present(const QString& text, const QString& kind);

    QLabel* m_label;
};

}  // namespace stowage::ui
