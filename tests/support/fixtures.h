#pragma once

#include "core/base/text.h"
#include "core/io/import.h"
#include "core/verify/solution.h"

#include <QTest>

#include <fmt/format.h>

#include <random>

#define VERIFY_CONTAINS(text, part) \
    QVERIFY2(std::string_view(text).find(part) != std::string_view::npos, std::string(text).c_str())

// Helpers that return values throw when they fail, which fails the test with the reason.
namespace stowage::test {

using namespace Qt::StringLiterals;

inline constexpr Bytes mebibyte = 1 << 20;

template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class T>
std::string errorOf(const Result<T>& result) {
    return result ? "(no error)" : result.error().message;
}

template <class... Arguments>
QString formatted(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return QString::fromStdString(fmt::format(format, std::forward<Arguments>(arguments)...));
}

// A document from the members that follow its "format" and "version".
Document documentOf(std::string_view members);
Document documentIn(std::string_view fileContent);
// These two open a file of the samples folder, and of its folder of traces.
Document sampleDocument(std::string_view name, const Options& options = {});
Document sampleTrace(std::string_view name, const Options& options = {});
std::string savedText(const Document& document);

std::shared_ptr<const Problem> problemOf(Document document);
// With a search that ends within milliseconds.
PlanContext briefly();
Solution solved(Document document, std::string_view planner);

ItemId itemNamed(const Problem& problem, std::string_view name);
const Tensor& tensorNamed(const Document& document, std::string_view name);
std::vector<Bytes> offsetsOf(const Solution& solution);

QString sourcePath(const QString& relative);
std::string contentOf(const QString& path);
// Returns the content of a file in tests/data/pytorch.
std::string pytorchFile(const char* name);
void writeFile(const QString& path, std::string_view content);

// Odd alignments keep its optimum above its peak, and it is too large for a proof, so a search never ends by itself.
Document stubbornProblem();

struct Variety {
    bool pools = true;
    bool views = true;
};

// A small interval document with ties, empty tensors, alignments and pins that do not collide.
Document randomDocument(std::mt19937_64& random, Variety variety = {});

// Runs `property` under RapidCheck, from a fixed seed, on generators seeded in turn. A failure prints the seed.
bool holdsForRandomSeeds(int runs, const std::function<bool(std::mt19937_64&)>& property);

}  // namespace stowage::test
