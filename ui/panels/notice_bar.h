#pragma once

#include <QFrame>

#include <functional>

class QLabel;

namespace stowage::ui {

// An error or some warnings, shown inside the window. The bar stays until it is dismissed or replaced.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    NoticeBar();

    void showError(const QString& message);

    // Removes the message, if it is still on show.
    void withdraw(const QString& message);

    // With no warnings, the bar hides.
    void showWarnings(const QStringList& warnings);

    // Other warnings that are on show stay.
    void replaceWarnings(const QStringList& earlier, const QStringList& warnings);

    // An offer stays until one of the choices is made, under any errors or warnings that come meanwhile.
    using Choice = std::pair<QString, std::function<void()>>;
    void showOffer(const QString& text, const std::vector<Choice>& choices);

    QString text() const;

private:
    void present(const QString& text, const QString& kind);
    void withdrawOffer();

    QLabel* m_label;
    QStringList m_warnings;
    QString m_offer;
    QList<QWidget*> m_choices;
};

}  // namespace stowage::ui
