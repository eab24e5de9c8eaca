#include "core/io/gzip_size.h"

#include "tests/support/fixtures.h"

#include <zlib.h>

using namespace stowage;
using namespace stowage::test;

namespace {

// The text has literals, and matches of many lengths and distances.
std::string randomText(std::mt19937_64& random) {
    std::string text;
    for (std::size_t pieces = random() % 400; pieces > 0; --pieces) {
        text += static_cast<char>(random());
        if (random() % 2 == 0) text += text.substr(random() % text.size(), random() % 300);
    }
    return text;
}

// Each level and strategy makes other kinds of block, and the header has all its optional parts or none.
std::string randomlyPacked(std::string text, std::mt19937_64& random) {
    z_stream stream{};
    const auto level = static_cast<int>(random() % 10);
    const auto strategy = static_cast<int>(random() % (Z_FIXED + 1));
    deflateInit2(&stream, level, Z_DEFLATED, 16 + MAX_WBITS, 1, strategy);
    std::array<Bytef, 3> word{'a', 'b', 0};
    gz_header header{.extra = word.data(), .extra_len = 3, .name = word.data(), .comment = word.data(), .hcrc = 1};
    if (random() % 2 == 0) deflateSetHeader(&stream, &header);
    std::string packed(2 * text.size() + 100, '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

}  // namespace

class GzipSizeTest : public QObject {
    Q_OBJECT

private slots:
    void theCountIsExact() {
        QVERIFY(holdsForRandomSeeds(200, [](auto& random) {
            const std::string first = randomText(random) + "a";
            const std::string second = randomText(random);
            std::string file = randomlyPacked(first, random);
            file += randomlyPacked(second, random);
            const std::size_t size = first.size() + second.size();
            return unpacksBeyond(file, size - 1, {}) && !unpacksBeyond(file, size, {});
        }));
    }

    void damageEndsTheCount() {
        QVERIFY(holdsForRandomSeeds(300, [](auto& random) {
            std::string file = randomlyPacked(randomText(random), random);
            file[random() % file.size()] = static_cast<char>(random());
            file.resize(file.size() - random() % 16);
            return !unpacksBeyond(file, 1 << 30, {});
        }));
    }
};

QTEST_GUILESS_MAIN(GzipSizeTest)
#include "gzip_size_test.moc"
