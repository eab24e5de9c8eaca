// The HTML pages that torch.cuda._memory_viz writes, each of which holds a whole snapshot in base64.
#include "core/io/file_bytes.h"
#include "core/io/reader.h"

namespace stowage {
namespace {

constexpr std::string_view base64Member = R"("base64": ")";

std::string decodeBase64(std::string_view text, ReadProgress progress) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> digits{};
    digits.fill(-1);
    for (int digit = 0; const char letter : alphabet) digits[static_cast<unsigned char>(letter)] = digit++;

    std::string bytes;
    bytes.reserve(text.size() / 4 * 3);
    unsigned bits = 0;
    unsigned bitCount = 0;
    for (const char letter : text.substr(0, text.find('='))) {
        const int digit = digits[static_cast<unsigned char>(letter)];
        if (digit < 0) reject("the snapshot in this page is damaged: it is not base64");
        bits = bits << 6U | static_cast<unsigned>(digit);
        bitCount += 6;
        if (bitCount < 8) continue;
        bitCount -= 8;
        bytes += static_cast<char>(bits >> bitCount);
        if (bytes.size() % 1024 == 0) progress.tick(0);
    }
    return bytes;
}

}  // namespace

bool isSnapshotPage(std::string_view bytes) {
    const std::string_view start = trimmed(bytes.substr(0, 4096));
    return start.starts_with('<') && start.find("local_files") != std::string_view::npos &&
           start.find(base64Member) != std::string_view::npos;
}

ImportedDocument readSnapshotPage(std::string_view bytes, const ReadContext& context) {
    orReject(checkTextSize(bytes.size()));
    bytes.remove_prefix(bytes.find(base64Member) + base64Member.size());
    const std::size_t end = bytes.find('"');
    if (end == std::string_view::npos) reject("the snapshot in this page ends too soon; is the file cut off?");
    const std::string pickle = decodeBase64(bytes.substr(0, end), ReadProgress(context, 1));
    ImportedDocument import =
        atPlace([] { return "the snapshot in this page"; }, [&] { return readSnapshot(pickle, context); });
    if (bytes.find(base64Member, end) != std::string_view::npos)
        import.warnings.emplace_back("the page holds several snapshots, and only the first is read");
    return import;
}

}  // namespace stowage
