#include "core/plan/option_text.h"
#include "tests/support/fixtures.h"
#include "tests/support/option_listings.h"
#include "tests/support/registry.h"

#include <stowage/stowage.h>

using namespace stowage;
using namespace stowage::test;

namespace {

// Returns a value that people could type for the option.
std::string exampleOf(const OptionSpec& spec) {
    if (const auto* choice = std::get_if<ChoiceOption>(&spec.type)) return std::string(choice->words.back());
    if (spec.key == "target") return "cmsis-nn";
    if (is<TextOption>(spec)) return spec.key == "planner" ? "tflm" : "cpu";
    if (is<StepRangeOption>(spec)) return "1:2";
    return is<DimensionsOption>(spec) || is<GivenSizesOption>(spec) ? "a=16" : "16";
}

// Checks the part of a file between two anchors, after rewriting it if `./dev generate` asks for that.
bool isCurrent(const QString& file, std::string_view before, const std::string& part, std::string_view after) {
    const std::string text = contentOf(sourcePath(file));
    const std::size_t start = text.find(before) + before.size();
    const std::string wanted = text.substr(0, start) + part + text.substr(text.find(after, start));
    if (qEnvironmentVariableIsSet("STOWAGE_GENERATE")) writeFile(sourcePath(file), wanted);
    return contentOf(sourcePath(file)) == wanted;
}

}  // namespace

class OptionsTest : public QObject {
    Q_OBJECT

private slots:
    void everyOptionSurvivesSavingAndTyping() {
        for (const OptionSpec& spec : optionTable()) {
            Document document = documentOf(R"("tensors": [{"name": "a", "size": 8, "first": 0, "last": 3}])");
            if (spec.flag == "checkpoint") document.trace.set(&Trace::phases, std::vector<PhaseSpan>(1));
            if (spec.flag == "target") document.savedNeeds.set(&RuntimeNeeds::target, exampleOf(spec));
            must(parseOption(spec, exampleOf(spec), document.options));
            QVERIFY2(isSet(spec, document.options), spec.flag.data());
            QVERIFY2(documentIn(savedText(document)).options == document.options, spec.flag.data());
            QVERIFY2(overridden({}, document.options) == document.options, spec.flag.data());

            const std::vector<std::string> words = argumentsFor(document.options);
            Options retyped;
            must(parseOption(*must(findOption(words.front().substr(2))), words.back(), retyped));
            QVERIFY2(retyped == document.options, spec.flag.data());
        }
    }

    void theLibraryTakesAnyOptionByItsFlag() {
        const std::string csv = "name,size,first,last\na,100,0,1\n";
        QCOMPARE(MemoryPlan::ofContent(csv, {.options = {{"align", "64"}}}).total(), 128);
        QVERIFY_THROWS_EXCEPTION(PlanError, MemoryPlan::ofContent(csv, {.options = {{"aling", "64"}}}));
    }

    void theManualDescribesEveryOption() {
        const std::string commands = contentOf(sourcePath(u"docs/commands.md"_s));
        const std::string formats = contentOf(sourcePath(u"docs/formats.md"_s));
        for (const OptionSpec& spec : optionTable()) {
            QVERIFY2(commands.find(fmt::format("`--{}", spec.flag)) != std::string::npos, spec.flag.data());
            QVERIFY2(formats.find(fmt::format("`{}`", spec.key)) != std::string::npos, spec.key.data());
        }
    }

    void theSchemasAndTheManPageFollowTheTable() {
        const char* advice = "run ./dev generate";
        QVERIFY2(isCurrent(u"resources/schemas/document.schema.json"_s, "\"name\": {\"type\": \"string\"},\n",
                           schemaOfOptions("size", "    "), ",\n    \"unbound_dims\""),
                 advice);
        QVERIFY2(isCurrent(u"resources/schemas/plan.schema.json"_s, "\"io\"],\n      \"properties\": {\n",
                           schemaOfOptions("count", "        "), "\n      }\n"),
                 advice);
        QVERIFY2(isCurrent(u"resources/packaging/stowage.1"_s, "option table.\n", manPageOfOptions(), ".\\\" End"),
                 advice);
    }
};

REGISTER_TEST(OptionsTest)
#include "options_test.moc"
