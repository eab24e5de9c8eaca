#include "core/base/typed_number.h"
#include "tests/support/fixtures.h"

using namespace stowage;
using namespace stowage::test;

class NumbersTest : public QObject {
    Q_OBJECT

private slots:
    void readsSizesAsPeopleTypeThem() {
        const std::vector<std::pair<const char*, Bytes>> cases{{"4096", 4096},
                                                               {" 4 KiB ", 4096},
                                                               {"4k", 4096},
                                                               {"4 kb", 4096},
                                                               {"1.5MB", 1572864},
                                                               {"1,5 MiB", 1572864},
                                                               {"0x1000", 4096},
                                                               {"2,048", 2048},
                                                               {"1,048,576", 1048576},
                                                               {"1.048.576", 1048576},
                                                               {"1\u202F024", 1024},
                                                               {"1'024", 1024},
                                                               {"10,48,576", 1048576},
                                                               {"512.0", 512},
                                                               {"1,024.00", 1024},
                                                               {"1.024,00", 1024},
                                                               {"1e3", 1000},
                                                               {"1.1 KiB", 1127},
                                                               {"0", 0},
                                                               {"12 bytes", 12},
                                                               {".5K", 512},
                                                               {"4 EiB", maxBytes}};
        for (const auto& [text, bytes] : cases) QCOMPARE(must(parseSize(text)), bytes);
    }

    void saysWhatIsWrongWithASize() {
        const std::vector<std::pair<const char*, const char*>> cases{{"large", "not a size"},
                                                                     {"", "not a size"},
                                                                     {"-1", "negative"},
                                                                     {"1.5", "not a whole number"},
                                                                     {"2.048", "not a whole number"},
                                                                     {"1,2,3", "oddly grouped"},
                                                                     {"5 EiB", "2^62"},
                                                                     {"1e300", "2^62"},
                                                                     {"99999999999999999999999", "2^62"},
                                                                     {"4 parsecs", "not a size"},
                                                                     {"0x", "not a size"}};
        for (const auto& [text, cause] : cases) VERIFY_CONTAINS(errorOf(parseSize(text)), cause);
    }

    void doesNotGuessAtAnUnknownLocale() {
        QCOMPARE(must(parseSize("2.048", DecimalMark::Unknown)), 2048);
        QCOMPARE(must(parseSize("512,0", DecimalMark::Unknown)), 512);
        VERIFY_CONTAINS(errorOf(parseSize("1.000", DecimalMark::Unknown)), "ambiguous");
        VERIFY_CONTAINS(errorOf(parseSize("1,500 KiB", DecimalMark::Unknown)), "ambiguous");
    }

    void stepsTakeNoUnit() {
        QCOMPARE(must(parseWholeNumber("-1")), -1);
        VERIFY_CONTAINS(errorOf(parseWholeNumber("4K")), "not a whole number");
    }

    void formatsSizes() {
        QCOMPARE(formatBytesInFull(73728), "72 KiB (73,728 B)");
        QCOMPARE(formatBytes(5968), "5.83 KiB");
        QCOMPARE(formatBytes(100), "100 B");
        QCOMPARE(formatByteChange(-2048), "−2 KiB");
        QCOMPARE(formatPercent(1, 6), "17%");
        QCOMPARE(formatPercent(1, 100000), "<0.1%");
    }

    void theLosslessFormReadsBack() {
        QVERIFY(holdsForRandomSeeds(2000, [](auto& random) {
            const Bytes bytes = static_cast<Bytes>(random() % 5000) << (random() % 48);
            return parseSize(formatBytesLosslessly(bytes)) == bytes;
        }));
    }
};

QTEST_GUILESS_MAIN(NumbersTest)
#include "numbers_test.moc"
