#pragma once

#include <QObject>

#include <optional>

namespace stowage::ui {

// Work in the background, as the status bar shows it.
class Activity : public QObject {
    Q_OBJECT

public:
    bool isBusy() const { return !m_description.isEmpty(); }
    const QString& description() const { return m_description; }
    std::optional<double> fraction() const { return m_fraction; }

    virtual bool canCancel() const { return true; }
    virtual void cancel() = 0;

signals:
    void progressed();

protected:
    void setBusy(const QString& description, std::optional<double> fraction = {}) {
        m_description = description;
        m_fraction = fraction;
        Q_EMIT progressed();
    }

    void setIdle() { setBusy({}); }

private:
    QString m_description;
    std::optional<double> m_fraction;
};

}  // namespace stowage::ui
