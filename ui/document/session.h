#pragma once

#include "core/model/edit.h"
#include "ui/document/loader.h"

#include <QUndoStack>

namespace stowage::ui {

// The open document, where it came from, and its history. Only the GUI thread touches it.
class Session : public QObject {
    Q_OBJECT

public:
    const Document& document() const { return m_document; }
    const Document& asOpened() const { return m_opened; }
    QUndoStack& history() { return m_history; }

    // Where it was read from or last saved to. Only a file of our own format may be saved over.
    const QString& path() const { return m_path; }
    bool canSaveInPlace() const { return m_ownsPath; }
    QString name() const;

    // Merely trying planners, devices or ranges on an import or a sample does not count.
    bool hasUnsavedWork() const;

    void open(const LoadedFile& file);
    Status save(const QString& path);

    // One undo step, unless it changes nothing. If it is refused, the document stays as it was.
    Status perform(const QString& title, Edit edit);
    void choosePlanner(std::string_view id);
    Status chooseSteps(std::optional<Lifetime> steps);

    // A drag is a series of previews, each an edit of the document as it was before the first, and then one of the
    // two endings. A refused preview leaves the one before it.
    Status preview(Edit edit);
    void keepPreview(const QString& title);
    void dropPreview();
    bool isPreviewing() const { return m_beforePreview.has_value(); }
    const Document& settledDocument() const { return m_beforePreview ? *m_beforePreview : m_document; }

    // Takes back the latest step for good.
    void retract();

signals:
    void opened(const stowage::ui::LoadedFile& file);
    // These two come before changed().
    void renumbered();
    void opsMoved();
    void changed();
    void saved();

private:
    class Command;

    void become(Document document);

    Document m_document;
    Document m_opened;
    std::optional<Document> m_saved;
    std::optional<Document> m_beforePreview;
    Edit m_undoOfPreview;
    QString m_path;
    QString m_importedPath;
    bool m_ownsPath = false;
    QUndoStack m_history;
};

}  // namespace stowage::ui
