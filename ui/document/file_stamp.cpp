#include "ui/document/file_stamp.h"

#include <filesystem>

namespace stowage::ui {

std::optional<FileStamp> stampOf(const QString& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path.toStdString(), error);
    if (error) return std::nullopt;
    const auto writeTime = std::filesystem::last_write_time(path.toStdString(), error);
    if (error) return std::nullopt;
    return FileStamp{static_cast<qint64>(size), writeTime.time_since_epoch().count()};
}

}  // namespace stowage::ui
