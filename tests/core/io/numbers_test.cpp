#include "core/base/checked.h"
#include "core/base/number.h"
#include "core/base/typed_number.h"
#include "core/model/shape.h"
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"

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

    void sizesAreExactWhereIntermediateProductsPass64Bits() {
        QCOMPARE(must(parseSize("3.999999999999999999 EiB")), maxBytes - 1);
        QCOMPARE(packedSize({(Bytes{1} << 62) + 1}, 4), (Bytes{1} << 61) + 1);
        QCOMPARE(packedSize({maxBytes, maxBytes}, 1), maxBytes);
        QCOMPARE(packedSize({maxBytes, maxBytes, 0}, 32), 0);
    }

    void checkedArithmeticStopsAtTheLimits() {
        QCOMPARE(checkedMultiply(INT64_MIN / 2, 2), INT64_MIN);
        QVERIFY(!checkedMultiply(INT64_MIN, -1));
        QVERIFY(!checkedAdd(INT64_MAX, 1));
        QVERIFY(!checkedSubtract(0, INT64_MIN));
    }

    void shapeArithmeticKeepsEveryBit() {
        QCOMPARE((Number(INT64_MAX) - 1).toInteger(), INT64_MAX - 1);
        QCOMPARE((Number(INT64_MAX) / 2).floor().toInteger(), INT64_MAX / 2);
        QCOMPARE(Number(3).pow(39).toInteger(), 4'052'555'153'018'976'267);
        QCOMPARE(Number(-7).modulo(INT64_MAX).toInteger(), INT64_MAX - 7);
        QCOMPARE((Number(1) / 49 * 49).toInteger(), 1);
        QVERIFY(!(Number(INT64_MAX) + 1).toInteger());
        QVERIFY(Number(1).remainder(0).isNan());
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

REGISTER_TEST(NumbersTest)
#include "numbers_test.moc"
