// Tells our JSON formats apart by their "format" member.
#include "core/io/json/json_fields.h"
#include "core/io/json/json_writer.h"

namespace stowage {
namespace {

struct JsonFormat {
    std::string_view name;
    int newestVersion;
    Import (*read)(std::string_view, const ReadContext&);
};

constexpr std::array formats{
    JsonFormat{documentFormatName, documentVersion, readDocumentJson},
    JsonFormat{planFormatName, planVersion, readPlanJson},
    JsonFormat{buddyFormatName, buddyVersion, readBuddyJson},
    JsonFormat{requestsFormatName, requestsVersion, readRequestsJson},
    JsonFormat{lessonFormatName, lessonVersion, readLessonJson},
};

}  // namespace

bool isJson(std::string_view text) {
    text = trimmed(text);
    const bool isCommented = (text.starts_with("//") || text.starts_with("/*")) && text.ends_with('}');
    return text.starts_with('{') || isCommented || (text.starts_with('[') && text.ends_with(']'));
}

Import readJson(std::string_view text, const ReadContext& context) {
    const auto [name, version] = readJsonHeader(text);
    if (!name)
        reject(R"(this JSON is not Stowage's: a document begins {{"format": "stowage", "version": 1, "tensors": [)");
    const auto* format =
        std::ranges::find_if(formats, [&](const JsonFormat& known) { return *name == std::string(known.name); });
    if (format == formats.end())
        reject("format: {} is not {}, {}, {}, {} or {}", printable(name->dump()), documentFormatName, planFormatName,
               buddyFormatName, requestsFormatName, lessonFormatName);
    if (!version) reject(R"('version' is missing; add "version": {})", format->newestVersion);
    const std::int64_t number = atPlace([] { return "version"; }, [&] { return asInteger(*version); });
    if (number < 1 || number > format->newestVersion)
        reject("version {} is not known; the newest that this Stowage reads is {}", number, format->newestVersion);
    return format->read(text, context);
}

}  // namespace stowage
