#pragma once

#include "core/io/import.h"
#include "core/lower/problem.h"
#include "core/pipeline/joined_input.h"
#include "ui/document/activity.h"
#include "ui/document/file_stamp.h"
#include "ui/document/jobs.h"

namespace stowage::ui {

using ProblemPtr = std::shared_ptr<const Problem>;

struct LoadedScript {
    Script script;
    ProblemPtr blankProblem;  // An empty document with the options that were asked for, to open beside the script.
};

struct LoadedFile {
    QString path;  // The path of a built-in sample begins with ":".
    // A document comes inside its problem, which shows that it can be planned.
    std::variant<ProblemPtr, LoadedScript, Lesson> content;
    QStringList warnings;
    bool mayOverwrite = false;       // The file is a document in our own format, so saving over it loses nothing.
    bool recovered = false;          // The content is unsaved work on the file at `path`, not what that file holds.
    std::optional<FileStamp> stamp;  // The version of the file that the content came from.
    Options overrides;               // The options that the file was opened with.
    OtherFiles others;
};

// Reads a file and lowers its document. Both functions take a while, and are safe on any thread.
Result<LoadedFile> loadFile(const QString& path, const Options& overrides, const OtherFiles& others = {},
                            const ReadContext& context = {});
Result<LoadedFile> loadContent(std::string_view content, const std::string& name, const Options& overrides);

// Loads a file in the background. Opening another file abandons the one before.
class Loader : public Activity {
    Q_OBJECT

public:
    void open(const QString& path, const Options& overrides = {}, const OtherFiles& others = {});
    void cancel() override;

signals:
    void loaded(const stowage::ui::LoadedFile& file);
    void failed(const QString& message);

private:
    void reportFailure(const QString& message);

    Jobs m_jobs{2, [this](const QString& message) { reportFailure(message); }};
};

}  // namespace stowage::ui
