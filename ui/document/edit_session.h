#pragma once

#include "ui/document/loader.h"

#include <QUndoStack>

namespace stowage::ui {

// Something that the user edits and saves: the document, or a file of a tab's own. New, Open, Save, Undo, the question
// about unsaved work and crash recovery all work through this class. Only the GUI thread touches it.
class EditSession : public QObject {
    Q_OBJECT

public:
    // A copy of the content, which any thread may write to a file.
    struct Snapshot {
        QString name;
        std::function<Status(const std::string& path)> write;
    };

    // A save of the content as it was when the save began. Any thread may call `write`. If that succeeds, the GUI
    // thread must call `markSaved` before the session opens other content.
    struct PendingSave {
        std::function<Status()> write;
        std::function<void()> markSaved;
    };

    QUndoStack& history() { return m_history; }
    const QUndoStack& history() const { return m_history; }

    // The path is where the content was read from or last saved to. Only a file of our own format may be saved over.
    const QString& path() const { return m_path; }
    bool canSaveInPlace() const { return m_canSaveInPlace; }

    // The stamp, the overrides and the other files are those with which the file at the path was last read or saved.
    const std::optional<FileStamp>& stamp() const { return m_stamp; }
    const Options& overrides() const { return m_overrides; }
    const OtherFiles& otherFiles() const { return m_otherFiles; }

    // True if another program has written to the file since then. A file that is merely gone does not count.
    bool fileHasChanged() const {
        const auto now = stampOf(m_path);
        return m_stamp && now && now != m_stamp;
    }

    virtual QString name() const = 0;
    virtual QString fileKind() const = 0;  // Names the kind of file in dialogs, such as "Document".
    virtual bool hasUnsavedWork() const = 0;
    virtual bool losesWorkTo(const LoadedFile& /*file*/) const { return hasUnsavedWork(); }
    virtual std::size_t recordCount() const = 0;  // Tells how long a backup will take.
    virtual Snapshot snapshot() const = 0;

    virtual bool canOpen(const LoadedFile& file) const = 0;
    virtual void open(const LoadedFile& file) = 0;
    virtual void openBlank() = 0;
    virtual Result<PendingSave> beginSave(const QString& path) = 0;
    // Goes back to the content that was last opened or saved, and forgets the history. Restored work leaves a blank.
    virtual void discardEdits() = 0;

    // Calls `show` after each open and each change, for as long as the receiver exists.
    void watch(const QObject* receiver, const std::function<void()>& show) const {
        connect(this, &EditSession::opened, receiver, show);
        connect(this, &EditSession::changed, receiver, show);
    }

signals:
    void aboutToOpen();  // The old content is still in place.
    void opened(const stowage::ui::LoadedFile& file);
    void changed();
    void saved();  // Edits that were made while the file was written are still unsaved.

protected:
    void setOpenedFile(const LoadedFile& file, bool canSaveInPlace) {
        m_path = file.path;
        m_canSaveInPlace = canSaveInPlace;
        m_stamp = file.stamp;
        m_overrides = file.overrides;
        m_otherFiles = file.others;
    }

    void setSavedFile(const QString& path) { setOpenedFile({.path = path, .stamp = stampOf(path)}, true); }

private:
    QString m_path;
    bool m_canSaveInPlace = false;
    std::optional<FileStamp> m_stamp;
    Options m_overrides;
    OtherFiles m_otherFiles;
    QUndoStack m_history;
};

}  // namespace stowage::ui
