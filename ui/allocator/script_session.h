#pragma once

#include "ui/allocator/run_job.h"
#include "ui/document/session.h"

namespace stowage::ui {

// The user's script of requests, and the edits that are made to it.
class ScriptSession : public EditSession {
    Q_OBJECT

public:
    ScriptSession(Session& document, const PlanJob& planJob);
    ~ScriptSession() override;

    const Script& script() const { return m_script; }
    RunJob& runJob() { return m_runJob; }

    QString name() const override;
    QString fileKind() const override { return QStringLiteral("Script"); }
    bool hasUnsavedWork() const override { return !history().isClean(); }
    std::size_t recordCount() const override { return m_script.requests.size(); }
    Snapshot snapshot() const override;

    bool canOpen(const LoadedFile& file) const override { return std::holds_alternative<LoadedScript>(file.content); }
    void open(const LoadedFile& file) override;
    void openBlank() override { open({.content = LoadedScript{.script = {m_script.config, {}, m_script.beside}}}); }
    Result<PendingSave> beginSave(const QString& path) override;
    void discardEdits() override;

    // These three change the allocators: those of the script in one undo step, or those that follow the document.
    // The allocators beside the chosen one follow a change to its memory.
    Status changeConfig(const std::function<void(AllocatorConfig&)>& change);
    Status chooseAllocator(const AllocatorType& type);
    // Adds an allocator beside the chosen one, or removes it if it is there. It gets the chosen one's memory.
    Status toggleBeside(const AllocatorConfig& wanted);

    // Each makes one undo step. None is allowed while the run follows the document.
    Status append(const QString& exercise);
    Status rewrite(std::size_t request, const QString& text);
    Status remove(std::size_t first, std::size_t count);
    Status move(std::size_t request, int direction);

    // Frees an allocation right after a request, in place of any later free.
    Status freeAfter(std::size_t request, std::size_t allocation);

private:
    // Replaces `count` requests from `first` on, and the allocators.
    struct Splice {
        std::size_t first = 0;
        std::size_t count = 0;
        std::vector<ScriptRequest> requests;
        std::optional<Script> setup;  // Its requests are ignored.
    };
    class Command;

    static Splice apply(Script& script, Splice splice);
    AllocatorConfig withMemoryOf(const AllocatorConfig& model, const AllocatorConfig& other) const;
    Status configure(const QString& title, Script setup);
    Status checkEditable() const;
    Status performTyped(const QString& title, std::size_t first, std::size_t count, const QString& text);
    Status perform(const QString& title, Splice splice, Seek seek);

    Session& m_document;
    Script m_script;
    Script m_saved;
    RunJob m_runJob;
};

}  // namespace stowage::ui
