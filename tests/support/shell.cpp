#include "tests/support/shell.h"

#include <QJsonDocument>
#include <QProcess>

namespace stowage::test {

QJsonObject Outcome::json() const {
    return QJsonDocument::fromJson(QByteArray::fromStdString(out)).object();
}

Shell::Shell() {
    writeFile(path("in.csv"), "id,lower,upper,size\na,0,2,100\nb,1,3,80\nc,2,4,60\n");
    writeFile(path("kept.json"), "precious");
    QFile::link(sourcePath(u"samples"_s), path("samples"));
}

Outcome Shell::run(const std::string& command, const QByteArray& input) const {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : {u"DISPLAY"_s, u"WAYLAND_DISPLAY"_s, u"QT_QPA_PLATFORM"_s}) environment.remove(name);
    environment.insert(u"PATH"_s, QString::fromUtf8(PROGRAM_DIR ":") + environment.value(u"PATH"_s));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(m_folder.path());
    process.start(u"bash"_s, {u"-c"_s, QString::fromStdString(command)});
    process.write(input);
    process.closeWriteChannel();
    if (!process.waitForFinished(500'000) || process.exitStatus() != QProcess::NormalExit)
        throw std::runtime_error(command);
    return {process.exitCode(), process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

}  // namespace stowage::test
