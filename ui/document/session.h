#pragma once

#include "core/model/edit.h"
#include "ui/document/edit_session.h"

namespace stowage::ui {

// The open document and the edits that are made to it.
class Session : public EditSession {
    Q_OBJECT

public:
    const Document& document() const { return m_document; }
    const Document& asOpened() const { return m_opened; }

    QString name() const override;
    QString fileKind() const override { return QStringLiteral("Document"); }
    // Merely trying planners, targets, checkpoints, devices or ranges on an import or a sample does not count as work.
    bool hasUnsavedWork() const override;
    // Opening the same import again, with other files or at another part, loses nothing if its budget is carried over.
    bool losesWorkTo(const LoadedFile& file) const override;
    std::size_t recordCount() const override { return m_document.tensors.size(); }
    Snapshot snapshot() const override;

    bool canOpen(const LoadedFile& file) const override { return std::holds_alternative<ProblemPtr>(file.content); }
    void open(const LoadedFile& file) override;
    void openBlank() override;
    Result<PendingSave> beginSave(const QString& path) override;
    void discardEdits() override;

    // Each makes one undo step, unless it changes nothing. If the edit is refused, the document stays as it was.
    Status perform(const QString& title, Edit edit);
    void choosePlanner(std::string_view id);
    Status chooseSteps(std::optional<Lifetime> steps);

    // A drag is a series of previews, and ends when the last is kept or dropped. Each preview edits the committed
    // document, which is the one from before the drag. A refused preview leaves the one before it in place.
    Status preview(Edit edit);
    void keepPreview(const QString& title);
    void dropPreview();
    bool isPreviewing() const { return m_beforePreview.has_value(); }
    const Document& committedDocument() const { return m_beforePreview ? *m_beforePreview : m_document; }

    // Undoes the latest step, so that it cannot be redone.
    void discardLastEdit();

signals:
    // At most one of these two comes before changed(). After renumbered(), ops may have moved as well.
    void renumbered();
    void opsMoved();

private:
    class Command;

    void setDocument(Document document);
    bool differsFromImport(Document whole) const;

    Document m_document;
    Document m_opened;
    std::optional<Document> m_saved;
    std::optional<Document> m_beforePreview;
    Edit m_undoOfPreview;
    QString m_importedPath;
};

}  // namespace stowage::ui
