#pragma once

#include <QString>

#include <optional>

namespace stowage::ui {

// Tells one version of a file from the next, without reading it.
struct FileStamp {
    qint64 size = 0;
    qint64 writeTime = 0;  // The time is in ticks of the file system's clock.

    bool operator==(const FileStamp&) const = default;
};

// Only a regular file has a stamp. A built-in sample, a pipe and a missing file have none.
std::optional<FileStamp> stampOf(const QString& path);

}  // namespace stowage::ui
