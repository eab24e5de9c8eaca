#include "core/io/export.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"

#include <QProcess>
#include <QRegularExpression>

#include <clocale>
#include <locale>

using namespace stowage;
using namespace stowage::test;
using namespace stowage::ui;

namespace {

constexpr const char* german = "de_DE.UTF-8";

// Returns the file as it would be saved, followed by its plan in every format.
std::string readAndWritten(const QString& path, const QString& output) {
    const LoadedFile file = must(loadFile(path, {}));
    if (const auto* script = std::get_if<LoadedScript>(&file.content)) {
        must(saveScript(script->script, output.toStdString()));
        return contentOf(output);
    }
    const Document& document = std::get<ProblemPtr>(file.content)->document;
    must(saveDocument(document, output.toStdString()));
    std::string written = contentOf(output);
    const Solution solution = solved(document, "xnnpack");
    for (const PlanFormat& format : planFormats()) {
        const QString planPath = output + uiText(format.ending);
        const auto exported = exportPlan(solution, planPath.toStdString());
        written += exported ? contentOf(planPath) : exported.error().message;
    }
    return written;
}

}  // namespace

// German writes 1.024,5. The C library, the C++ library and Qt each have a locale of their own, and all three are set.
class LocaleTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    static void useLocale(const char* name) {
        std::locale::global(std::locale(name));
        QLocale::setDefault(QLocale(uiText(name)));
    }

private slots:
    void initTestCase() {
        if (!QFile::exists(u"/usr/share/i18n/locales/de_DE"_s)) QSKIP("the sources of the locales are not installed");
        QCOMPARE(QProcess::execute(u"localedef"_s, {u"-ide_DE"_s, u"-fUTF-8"_s, m_folder.filePath(uiText(german))}), 0);
        qputenv("LOCPATH", m_folder.path().toLocal8Bit());
        useLocale(german);
        QCOMPARE(std::localeconv()->decimal_point, ",");
    }

    void init() { useLocale("C"); }

    void everyFormatIsReadAndWrittenAlike_data() {
        QTest::addColumn<QString>("path");
        for (const char* sample : {"unet.json", "buddy/textbook.json", "onnx/unet.onnx", "tflite/classifier.tflite",
                                   "traces/out_of_memory.pickle", "traces/resnet18_infer.trace.json.gz"})
            QTest::newRow(sample) << sourcePath(uiText("samples/{}", sample));
        for (const QFileInfo& file : QDir(sourcePath(u"tests/data/seeds"_s)).entryInfoList(QDir::Files))
            QTest::newRow(qPrintable(file.fileName())) << file.filePath();
    }

    void everyFormatIsReadAndWrittenAlike() {
        QFETCH(const QString, path);
        const QString output = m_folder.filePath(u"output"_s);
        const std::string expected = readAndWritten(path, output);
        useLocale(german);
        QCOMPARE(readAndWritten(path, output), expected);
    }

    void fractionsAreReadWithAPoint() {
        useLocale(german);
        WindowDriver user;
        user.openText(u"sizes.json"_s, R"({"format": "stowage", "version": 1, "tensors": [
            {"name": "a", "size": 1.5e3, "first": 0, "last": 1}, {"name": "b", "size": "1.5 KiB", "first": 0, "last": 1}]})");
        QCOMPARE(tensorNamed(user.document(), "a").size, 1500);
        QCOMPARE(tensorNamed(user.document(), "b").size, 1536);
    }

    void figuresAreDrawnAlike_data() {
        QTest::addColumn<QString>("name");
        for (const FigureFormat& format : figureFormats())
            QTest::newRow(std::string(format.ending).c_str()) << uiText("figure{}", format.ending);
    }

    void figuresAreDrawnAlike() {
        QFETCH(const QString, name);
        const auto exported = [&] {
            WindowDriver user;
            user.key(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
            user.answerFileDialog(user.folder.filePath(name));
            // A PDF records when it was made, and may have a random id.
            const QRegularExpression varying(uR"(^.*(Date|uuid|/ID).*$)"_s, QRegularExpression::MultilineOption);
            return QString::fromLatin1(QByteArray::fromStdString(contentOf(user.folder.filePath(name))))
                .remove(varying);
        };
        const QString expected = exported();
        QVERIFY(!expected.isEmpty());
        useLocale(german);
        QVERIFY(exported() == expected);
    }
};

REGISTER_TEST(LocaleTest)
#include "locale_test.moc"
