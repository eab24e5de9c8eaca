#include "core/pipeline/joined_input.h"

#include "core/base/typed_number.h"
#include "core/pipeline/shared_arena.h"
#include "core/torch/run_pairing.h"

namespace stowage {
namespace {

Result<std::pair<std::string, std::int64_t>> parseRecordedValue(std::string_view text) {
    constexpr std::int64_t most = std::int64_t{1} << 40;
    const std::size_t equals = text.find('=');
    const std::string_view name = trimmed(text.substr(0, equals));
    const auto value = parseWholeNumber(equals == std::string_view::npos ? "" : text.substr(equals + 1));
    if (name.empty() || !value || *value < 1 || *value > most)
        return fail("{} is not a name with a number above 0, such as batch=4", inQuotes(text));
    return std::pair(std::string(name), *value);
}

Result<ImportedDocument> joinSecondRun(ImportedDocument main, const SecondRun& run, const DocumentReading& read) {
    const auto second = read(run.path);
    if (!second) return fail(second.error());
    auto paired = pairRuns(main.document, second->document, run.pair);
    if (!paired) return fail(paired.error().within(fmt::format("{} and {}", main.displayName, second->displayName)));
    for (const std::string& warning : second->warnings)
        main.warnings.push_back(fmt::format("in {}, {}", second->displayName, warning));
    main.document = std::move(*paired);
    main.origin = FileOrigin::Foreign;
    return main;
}

}  // namespace

Result<SecondRun> parseSecondRun(std::string_view at, std::string_view with) {
    if (at.empty() || with.empty()) return fail("--at and --with go together, as in --at batch=4 --with batch=8:FILE");
    const std::size_t colon = with.find(':');
    if (colon == std::string_view::npos || colon + 1 == with.size())
        return fail("{} is not of the form NAME=N:FILE", inQuotes(with));
    const auto first = parseRecordedValue(at);
    const auto second = parseRecordedValue(with.substr(0, colon));
    if (!first || !second) return fail((first ? second : first).error());
    if (first->first != second->first)
        return fail("the two runs must give the same name, not {} and {}", inQuotes(first->first),
                    inQuotes(second->first));
    return SecondRun{{first->first, {first->second, second->second}}, std::string(with.substr(colon + 1))};
}

std::vector<std::string> OtherFiles::paths() const {
    std::vector<std::string> all = models;
    if (secondRun) all.push_back(secondRun->path);
    return all;
}

Result<ImportedDocument> joinInput(ImportedDocument main, const OtherFiles& others, const Options& overrides,
                                   const DocumentReading& read) {
    std::vector<ImportedDocument> models;
    models.push_back(std::move(main));
    for (const std::string& path : others.models) {
        auto model = read(path);
        if (!model) return model;
        models.push_back(std::move(*model));
    }
    auto joined = shareArena(std::move(models), overrides);
    if (!joined || !others.secondRun) return joined;
    return joinSecondRun(std::move(*joined), *others.secondRun, read);
}

}  // namespace stowage
