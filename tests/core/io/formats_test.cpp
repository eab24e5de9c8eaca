#include "core/base/platform.h"
#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "core/pipeline/pipeline.h"
#include "core/verify/verdict.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QTemporaryDir>

#include <zlib.h>

#include <sstream>

using namespace stowage;
using namespace stowage::test;

namespace {

constexpr std::string_view cleanCsv = "id,lower,upper,size\na,0,2,1024\né,1,3,2048\n";

std::string written(const Solution& solution, const PlanFormat& format) {
    std::ostringstream text;
    format.write(solution, text);
    return text.str();
}

std::string gzipped(std::string_view text) {
    const QTemporaryDir folder;
    const QString path = folder.filePath(u"packed"_s);
    gzFile file = gzopen(qPrintable(path), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return contentOf(path);
}

std::string utf16(std::string_view text) {
    const QString wide = u'\uFEFF' + QString::fromStdString(std::string(text));
    return {reinterpret_cast<const char*>(wide.utf16()), 2 * static_cast<std::size_t>(wide.size())};
}

}  // namespace

class FormatsTest : public QObject {
    Q_OBJECT

private slots:
    void aFileThatIsTruncatedWhileItIsReadIsRefused() {
        const QTemporaryDir folder;
        const QString path = folder.filePath(u"table.csv"_s);
        std::string table = "name,size,first,last\n";
        for (int row = 0; row < 2000; ++row) table += fmt::format("t{},8,0,1\n", row);
        writeFile(path, table);
        surviveTruncatedFiles();
        const auto truncate = [&](double /*fraction*/) { QFile::resize(path, 0); };
        VERIFY_CONTAINS(errorOf(readFile(path.toStdString(), {.onProgress = truncate})),
                        "table.csv: it changed while it was being read");
    }

    void ordinarySpellingsReadLikeTheCleanFile() {
        const std::vector<std::string> spellings{
            "\xEF\xBB\xBFid,lower,upper,size\r\na,0,2,1024\r\né,1,3,2048\r\n",
            "sep=;\nid;lower;upper;size\ra;0;2;1.024\ré;1;3;2048,0",
            "Buffers,,,\n,,,\nid,lower,upper,size\na,0,2,1024\n,,,\né,1,3,2048\nTotal,,,3072\n",
            "id,lower,upper,size\na,0,2,1024\né,1,3,2048\nTOTAL,1,5,3072\n",
            "Name , First , Last , Size\na, 0, 1, 1 KiB\né, 1, 2,\"2,048\"\n",
            "Size (KiB),buffer,start,end,note\n1,a,0,1,\"two\nlines\"\n2,é,1,2\n",
            "id,lower,upper,size\na,0,2,1024\n\xE9,1,3,2048\n",
            utf16("id\tlower\tupper\tsize\na\t0\t2\t1024\né\t1\t3\t2048\n"),
            utf16(cleanCsv).substr(2),
            "id,lower,upper,size\nEncoder,,,\na,0,2,1.024\né,1,3,2.048\n,,,3.072\nGrand total,-,-,3072\n\x1A",
            ",first,last,size,unit,offset\na,0,1,1,KiB,NA\né,1,2,2048,B,NA\n",
            "sep=^\nLayer^first^last^size\n^step^step^[KiB]\na^0^1^1\né^1^2^2\n",
            "name;first;last;Size (КБ)\na;0;1;1,000\né;1;2;2,0\nИтого;0;2;3\n",
            "| name | first | last | size |\n|---|--:|--:|--:|\n| a | 0 | 1 | 1 Ko |\n| é | 1 | 2 | 2048 octets |\n",
            gzipped(cleanCsv.substr(0, 25)) + gzipped(cleanCsv.substr(25)),
            R"({"tensors": [{"last": "1", "first": 0, "name": "a", "size": "1 KiB", "role": null},
                {"name": "é", "size": 2048.0, "first": 1, "last": 2}], "version": 1, "format": "stowage"})"};
        for (const std::string& spelling : spellings)
            QCOMPARE(savedText(documentIn(spelling)), savedText(documentIn(cleanCsv)));
    }

    void saysWhatItAssumed() {
        const auto warningOf = [](std::string_view text) {
            return must(readDocumentBytes(text, "test")).warnings.at(0);
        };
        VERIFY_CONTAINS(warningOf("id,lower,upper,size\n\xE9,0,1,1\n"), "Windows-1252");
        VERIFY_CONTAINS(warningOf("id,lower,upper,size\na,0,1,1\na,0,1,1\n"), "name of an earlier one");
        VERIFY_CONTAINS(warningOf("id,lower,upper,size\na,0,1,1.04858E+06\n"), "may have rounded");
        VERIFY_CONTAINS(warningOf("id,lower,upper,size,gaps\na,0,9,1,2-4\n"), "gaps");
        VERIFY_CONTAINS(warningOf("id,lower,upper,size\n# a,0,1,1\n"), "planned as tensors: line 2 ('# a')");
        VERIFY_CONTAINS(warningOf("id,lower,upper,size\nTotal,0,1,2\na,0,1,1\nb,0,1,1\n"), "planned as tensors");
        VERIFY_CONTAINS(warningOf("Sizes in KiB\nid,lower,upper,size\na,0,1,1\n"), "taken as bytes");
        VERIFY_CONTAINS(warningOf("id,lower,upper,size,Offset (words)\na,0,1,1,4\n"), "not understood");
        VERIFY_CONTAINS(warningOf("id,lower,upper,size,note\na,0,1,1,024\n"), "1,024 is taken as two cells");
        VERIFY_CONTAINS(
            warningOf(R"({"format": "stowage-plan", "version": 1, "options": {"capacty": 5}, "tensors": []})"),
            "'capacty'");
        QVERIFY(!isOptimal(solved(documentIn("id,lower,upper,size,gaps\na,0,9,1,2-4\n"), "auto")));
    }

    void oneFileHasOneDecimalMark() {
        const auto sizeBeside = [](std::string_view other) {
            const auto import =
                readDocumentBytes(fmt::format("name;first;last;size (KiB)\na;0;0;1,125\nb;0;0;{}\n", other), "t");
            return import ? sizeOf(tensorNamed(import->document, "a")) : std::nullopt;
        };
        QCOMPARE(sizeBeside("2,5"), 1152);
        QCOMPARE(sizeBeside("2.5"), 1125 * 1024);
        QVERIFY(!sizeBeside("2"));
        VERIFY_CONTAINS(errorOf(readDocumentBytes("name,first,last,size\na,0,0,64.000\n", "t")), "ambiguous");
    }

    void onlyRowsThatSumUpAreDropped() {
        const auto countIn = [](const std::string& rows) {
            return documentIn("name,first,last,size\n" + rows).tensors.size();
        };
        QCOMPARE(countIn("a,0,1,1.2M\nb,1,2,2.2M\nSumme,0,2,3.4M\nc,3,4,5\nd,3,4,6\nTotal,3,4,11\n"), 4U);
        QCOMPARE(countIn("a,0,1,64\nb,0,1,64\ntotal,1,2,128\n"), 3U);
        VERIFY_CONTAINS(errorOf(readDocumentBytes("name,first,last,size\ntotal_loss,1,,4\n", "t")),
                        "the cell is empty");
    }

    void offsetsInSomeRowsArePins() {
        QCOMPARE(tensorNamed(documentIn("id,lower,upper,size,offset\na,0,1,1,8\nb,0,1,1,\n"), "a").pin, 8);
        QCOMPARE(tensorNamed(documentIn("id,lower,upper,size,offset\na,0,1,1,8\n"), "a").recordedOffset, 8);
    }

    void malformedFilesGetTheirMessage() {
        const QDir folder(sourcePath(u"tests/data/malformed"_s));
        const QStringList lines =
            QString::fromStdString(contentOf(folder.filePath(u"messages.txt"_s))).trimmed().split(u'\n');
        QCOMPARE(lines.size(), folder.entryList(QDir::Files).size() - 1);
        for (const QString& line : lines) {
            const QString name = line.section(u": "_s, 0, 0);
            const auto problem = readDocumentBytes(contentOf(folder.filePath(name)), name.toStdString())
                                     .and_then([](ImportedDocument import) { return loadProblem(std::move(import)); });
            QCOMPARE(errorOf(problem), line.toStdString());
        }
    }

    void refusesDamagedPackingAndDeepNesting() {
        VERIFY_CONTAINS(errorOf(readDocumentBytes(gzipped(cleanCsv).substr(0, 30), "a.gz")),
                        "a.gz: the gzip data is cut off");
        VERIFY_CONTAINS(errorOf(readDocumentBytes("{\"note\": " + std::string(100'000, '['), "a")),
                        "nested beyond the limit");
        VERIFY_CONTAINS(errorOf(readDocumentBytes(std::string("\x89PNG\0\0", 6), "a")), "not recognised");
        VERIFY_CONTAINS(errorOf(readDocumentFile("/no/such/file")), "/no/such/file: cannot open it");
    }

    void aSummedPlanAndLikePoolsAreNoticed() {
        const ImportedDocument import = must(readDocumentBytes(
            "id,lower,upper,size,offset,pool\na,0,2,8,0,gpu\nb,1,3,4,8,GPU\nTotal,1,5,12,8,\n", "p.csv"));
        QCOMPARE(import.document.tensors.size(), 2U);
        VERIFY_CONTAINS(import.warnings.back(), "'gpu' and 'GPU' are taken as two pools");
    }

    void aDocumentSurvivesSaving() {
        const Document document =
            documentOf(R"("name": "all", "alignment": 4, "io": "kept", "reuse": "none", "planner": "tflm",
            "capacity": {"*": "1 KiB", "gpu": 512}, "reserve": 8, "excludes": "scratch", "author": {"z": [1, 2.5], "a": null},
            "tensors": [{"name": "x\n\u0022", "shape": [2, 2], "dtype": "f32", "layout": "HW", "role": "input", "offset": 8, "note": 1},
                        {"name": "v", "size": 4, "view_of": "y", "view_offset": 4, "source": "a.py:1", "last": -1},
                        {"name": "y", "size": 8, "pool": "gpu", "zeroed": true, "alignment": 8, "recorded_offset": 0},
                        {"name": "u", "size": null}],
            "ops": [{"name": "f", "type": "F", "inputs": ["x\n\u0022"], "outputs": ["y"], "workspace": 3, "inplace": true}])");
        const std::string text = savedText(document);
        QVERIFY(documentIn(text) == document);
        QCOMPARE(savedText(documentIn(text)), text);
        VERIFY_CONTAINS(text, R"("author": {"z":[1,2.5],"a":null})");
        VERIFY_CONTAINS(must(readDocumentBytes(text, "test")).warnings.at(0), "'author' and 'note' of a tensor");
    }

    void anExportedPlanReopensAsRecorded() {
        QVERIFY(holdsForRandomSeeds(150, [](auto& random) {
            const Solution solution = solved(randomDocument(random), "auto");
            return std::ranges::all_of(planFormats(), [&](const PlanFormat& format) {
                if (!format.write) return true;
                const ImportedDocument import = must(readDocumentBytes(written(solution, format), "test"));
                const Solution reopened = solved(import.document, "recorded");
                return import.contradictions.empty() && reopened.faults().empty() &&
                       offsetsOf(reopened) == offsetsOf(solution);
            });
        }));
    }

    void aPlanThatUnderstatesItsArenaIsCaught() {
        const ImportedDocument import =
            must(readDocumentBytes(R"({"format": "stowage-plan", "version": 1, "total": 3, "arenas": [{"size": 4}],
            "tensors": [{"name": "a", "size": 4, "first": 0, "last": 0, "arena": 0, "offset": 1}]})",
                                   "test"));
        VERIFY_CONTAINS(import.contradictions.at(0), "'a' ends beyond its arena");
        VERIFY_CONTAINS(import.contradictions.at(1), "the total is given as 3 B");
    }

    void namesStayTextInCsv() {
        Document document;
        const std::vector<std::string> names{"=1+1",       "'=x",    "@a",    "-1", " padded ",
                                             "a,\"b\"\nc", "'plain", "Total", "#1"};
        for (const std::string& name : names) document.tensors.append({.name = name, .size = 1, .first = 0, .last = 0});
        const std::string csv = written(solved(document, "auto"), *must(planFormatFor("a.csv")));
        VERIFY_CONTAINS(csv, "\n'=1+1,");
        const Document reopened = documentIn(csv);
        for (const TensorId id : document.tensors.ids()) QCOMPARE(reopened.tensors[id].name, names[indexOf(id)]);
    }

    void aFailedWriteLeavesTheOldFile() {
        const QTemporaryDir folder;
        const QString path = folder.filePath(u"kept.json"_s);
        writeFile(path, "precious");
        const Status failed =
            writeFileAtomically(path.toStdString(), [](std::ostream& out) { out.put('x').setstate(std::ios::badbit); });
        VERIFY_CONTAINS(errorOf(failed), "kept.json: cannot write it");
        QCOMPARE(contentOf(path), "precious");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden).size(), 1);
    }

    void writingFollowsLinksAndKeepsPermissions() {
        const QTemporaryDir folder;
        const QString path = folder.filePath(u"real"_s);
        writeFile(path, "old");
        QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner);
        QFile::link(path, folder.filePath(u"link"_s));
        must(writeFileAtomically(folder.filePath(u"link"_s).toStdString(), [](std::ostream& out) { out << "new"; }));
        QCOMPARE(contentOf(path), "new");
        QVERIFY(!QFile::permissions(path).testFlag(QFile::ReadOther));
    }
};

REGISTER_TEST(FormatsTest)
#include "formats_test.moc"
