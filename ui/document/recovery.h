#pragma once

#include "ui/document/backup.h"
#include "ui/document/workbench.h"

namespace stowage::ui {

// Keeps backups of the unsaved document and buddy script in a folder, and restores those of earlier runs.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(Workbench& bench, const QString& folder);

    std::optional<Backup::Leftover> findLeftover() const { return Backup::findLeftover(m_folder); }
    Status restore(const Backup::Leftover& leftover);

    // The run is ending properly.
    void forget();

signals:
    void failed(const QString& message);

private:
    Workbench& m_bench;
    QDir m_folder;
    Backup m_document;
    Backup m_script;
};

}  // namespace stowage::ui
