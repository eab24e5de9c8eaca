#pragma once

#include <QFrame>

#include <functional>
#include <map>

class QLabel;

namespace stowage::ui {

// Shows an error or some warnings inside the window, and under them any offers. Each stays until it is dismissed or
// replaced.
class NoticeBar : public QWidget {
    Q_OBJECT

public:
    NoticeBar();

    void showError(const QString& message);

    // Removes the message, if it is still on show.
    void withdraw(const QString& message);

    // With no warnings, only the offers stay.
    void showWarnings(const QStringList& warnings);

    // Other warnings that are on show stay.
    void replaceWarnings(const QStringList& earlier, const QStringList& warnings);

    // A subject has one offer at a time. Making a choice leaves the offer in place, since the user may yet cancel.
    using Choice = std::pair<QString, std::function<void()>>;
    void showOffer(const QObject* subject, const QString& text, const std::vector<Choice>& choices);
    void withdrawOffer(const QObject* subject);

    QString text() const;

private:
    void present(const QString& text, const QString& kind);
    void hideIfEmpty();

    QLabel* m_label;
    QFrame* m_message;
    QStringList m_warnings;
    std::map<const QObject*, QFrame*> m_offers;
};

}  // namespace stowage::ui
