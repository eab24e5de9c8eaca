#pragma once

#include "ui/document/loader.h"

namespace stowage::ui {

// The open document, and where it came from. Only the GUI thread touches it.
class Session : public QObject {
    Q_OBJECT

public:
    const Document& document() const { return m_document; }
    const QString& path() const { return m_path; }

    void open(const LoadedFile& file);
    void choosePlanner(std::string_view id);

signals:
    void opened(const stowage::ui::LoadedFile& file);
    void changed();

private:
    Document m_document;
    QString m_path;
};

}  // namespace stowage::ui
