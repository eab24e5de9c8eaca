#pragma once

#include "tests/support/fixtures.h"

#include <QJsonObject>
#include <QTemporaryDir>

namespace stowage::test {

struct Outcome {
    int status = -1;
    std::string out;
    std::string err;

    QJsonObject json() const;
};

// A folder with a few files, in which commands run with no display and with the built programs on the path.
class Shell {
public:
    Shell();

    QString path(const char* name) const { return m_folder.filePath(QString::fromUtf8(name)); }

    // A line for bash.
    Outcome run(const std::string& command, const QByteArray& input = {}) const;

private:
    QTemporaryDir m_folder;
};

}  // namespace stowage::test
