#pragma once

#include "core/io/import.h"
#include "core/lower/problem.h"
#include "ui/document/activity.h"
#include "ui/document/jobs.h"

namespace stowage::ui {

struct LoadedFile {
    QString path;  // Begins with ":" for a built-in sample.
    bool isDocument = false;
    std::shared_ptr<const Problem> problem;  // Holds the document, and shows that it can be planned.
    std::optional<BuddyScript> script;
    std::optional<Lesson> lesson;
    QStringList warnings;
    bool recovered = false;  // It is unsaved work on the file at `path`, not that file's content.
};

// Reads a file and settles its problem. It takes a while, and is safe on any thread.
Result<LoadedFile> loadFile(const QString& path, const Options& overrides, const ReadContext& context = {});

Result<LoadedFile> loadContent(std::string_view content, const std::string& name, const Options& overrides);

// The same in the background. Opening another file abandons the one before.
class Loader : public Activity {
    Q_OBJECT

public:
    void open(const QString& path, const Options& overrides = {});
    void cancel() override;

signals:
    void loaded(const stowage::ui::LoadedFile& file);
    void failed(const QString& message);

private:
    void giveUp(const QString& message);

    Jobs m_jobs{2, [this](const QString& message) { giveUp(message); }};
};

}  // namespace stowage::ui
