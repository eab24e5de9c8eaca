#include "core/io/export.h"
#include "core/model/sizing.h"
#include "core/verify/caveats.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"

#include <numeric>
#include <set>

// A plan as macros, so that the header defines no object, and compiles as C and as C++ without a warning.
namespace stowage {
namespace {

// Reduces a name to capitals, digits and single underscores. The result may be empty, or begin with a digit.
std::string wordOf(std::string_view name) {
    constexpr std::size_t longest = 48;
    std::string word;
    for (const char letter : lowerCased(name)) {
        if (letter >= 'a' && letter <= 'z') {
            word += static_cast<char>(letter - 'a' + 'A');
        } else if (letter >= '0' && letter <= '9') {
            word += letter;
        } else if (!word.empty() && !word.ends_with('_')) {
            word += '_';
        }
    }
    if (word.size() > longest) word.erase(0, word.size() - longest);  // Long names differ at their ends.
    if (word.ends_with('_')) word.pop_back();
    return word.starts_with('_') ? word.substr(1) : word;
}

// Octal escapes cannot run on into the next letter, and an escaped question mark begins no trigraph.
std::string literalOf(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        if (letter < ' ' || letter > '~') {
            literal += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
            continue;
        }
        if (letter == '"' || letter == '\\' || letter == '?') literal += '\\';
        literal += letter;
    }
    return literal + '"';
}

class HeaderWriter {
public:
    explicit HeaderWriter(const Solution& solution)
        : m_solution(solution), m_problem(solution.problem()), m_prefix(wordOf(m_problem.document.name)) {
        if (m_prefix.empty() || m_prefix.front() <= '9') m_prefix.insert(0, m_prefix.empty() ? "MODEL" : "MODEL_");
    }

    std::string write() {
        add("/* A memory plan, made by Stowage's {} planner. Sizes and offsets are in bytes. */\n",
            m_solution.planner().id);
        add("#ifndef {0}_PLAN_H\n#define {0}_PLAN_H\n\n#include <stddef.h>\n\n", m_prefix);
        writeArenas();
        writeReserve();
        if (m_problem.runtime) writeTarget(*m_problem.runtime);
        writeConditions();
        writeTensors();
        writeOrder();
        add("\n#endif\n");
        return std::move(m_text);
    }

private:
    template <class... Args>
    void add(fmt::format_string<Args...> format, Args&&... args) {
        fmt::format_to(std::back_inserter(m_text), format, std::forward<Args>(args)...);
    }

    // A name that is taken gets a number, which is chosen so that the result is not another tensor's name.
    template <class Value>
    void define(std::string name, const Value& value) {
        if (name.ends_with('_')) name += "UNNAMED";
        std::string unique = name;
        const auto isTaken = [&] {
            return m_taken.contains(unique) || (unique != name && m_tensorNames.contains(unique));
        };
        while (isTaken()) unique = fmt::format("{}_{}", name, ++m_repeats[name] + 1);
        m_taken.insert(unique);
        add("#define {}_{} {}\n", m_prefix, unique, value);
    }

    std::string macroOf(ItemId item) const { return "OFFSET_" + wordOf(nameOf(m_problem, item)); }

    void writeArenas() {
        const auto& arenas = m_solution.plan().arenas;
        Bytes alignment = m_problem.document.options.alignmentInForce();
        for (const Block& block : m_problem.blocks) {
            if (const Bytes factor = block.alignment / std::gcd(alignment, block.alignment);
                factor < maxBytes / alignment)
                alignment *= factor;
        }
        add("{}", m_problem.runtime
                      ? "/* The size of the whole tensor arena, and what its start must be a multiple of. */\n"
                      : "/* The size of all arenas together, and what the start of each must be a multiple of. */\n");
        define("ARENA_SIZE", memoryFor(m_problem, m_solution.total()));
        define("ALIGNMENT", alignment);
        define("ARENA_COUNT", arenas.size());
        for (std::size_t arena = 0; arenas.size() > 1 && arena < arenas.size(); ++arena) {
            define(fmt::format("ARENA_{}_SIZE", arena), arenas.at(arena).size);
            define(fmt::format("ARENA_{}_POOL", arena), literalOf(m_problem.document.pools[arenas.at(arena).pool]));
        }
    }

    void writeReserve() {
        Bytes reserve = 0;
        for (const auto& [pool, size] : m_problem.document.options.reserve) reserve += size;
        if (reserve == 0 && !m_problem.runtime) return;
        add("\n/* What was set aside besides the arena, and the sum of the two. */\n");
        define("RESERVE", reserve);
        define("TOTAL_SIZE", memoryFor(m_problem, m_solution.total()) + reserve);
    }

    void writeTarget(const RuntimeNeeds& needs) {
        add("\n/* The build of TFLite Micro that the size holds for, and the two ends of its arena.{} */\n",
            isAsLoaded(m_solution) ? "" : "\n   It holds only for the model that was exported with this plan inside.");
        define("TARGET", literalOf(needs.target));
        define("RUNTIME", literalOf(needs.version));
        define("HEAD_SIZE", m_solution.total());
        define("TAIL_SIZE", needs.tail().total());
        if (!needs.isExact()) define("INEXACT", literalOf(describeExactness(needs)));
    }

    void writeConditions() {
        const Document& document = m_problem.document;
        add("\n/* What the plan holds for, and what the runtime needs on top of it. */\n");
        define("REUSE", literalOf(reuseLevelWords[document.options.reuseInForce()]));
        define("IO", literalOf(ioModeWords[document.options.ioInForce()]));
        for (const auto& [name, value] : dimensionValues(document, document.options).value_or(DimensionValues()))
            define("DIM_" + wordOf(name), value);
        if (document.options.pool) define("POOL", literalOf(*document.options.pool));
        if (const auto& steps = document.options.steps)
            define("STEPS", literalOf(fmt::format("{}:{}", steps->first, steps->last)));
        if (!notIncluded(document).empty()) define("EXCLUDES", literalOf(document.excludes));
        if (!isComplete(m_problem)) define("INCOMPLETE", literalOf(describeUnknownSizes(m_problem)));
    }

    void writeTensors() {
        add("\n");
        define("TENSOR_COUNT", m_problem.items.size());
        for (const ItemId id : m_problem.items.ids()) m_tensorNames.insert(macroOf(id));
        for (const ItemId id : m_problem.items.ids()) define(macroOf(id), m_solution.placementOf(id).offset);
        add("\n/* Calls X(name, arena, offset, size) for each tensor. */\n#define {}_TENSORS(X)", m_prefix);
        for (const ItemId id : m_problem.items.ids()) {
            const auto [arena, offset] = m_solution.placementOf(id);
            add(" \\\n    X({}, {}, {}, {})", literalOf(nameOf(m_problem, id)), indexOf(arena), offset,
                m_problem.items[id].size);
        }
        add("\n");
    }

    void writeOrder() {
        if (!m_problem.capabilities.hasOps) return;
        add("\n/* Calls X(name) for each operator, in the order in which they must run.{} */\n#define {}_ORDER(X)",
            orderMayDifferFromModel(m_problem.document) ? " It may differ from the model's." : "", m_prefix);
        for (const Op& op : m_problem.graph.ops) add(" \\\n    X({})", literalOf(op.name));
        add("\n");
    }

    const Solution& m_solution;
    const Problem& m_problem;
    std::string m_prefix;
    std::string m_text;
    std::set<std::string> m_tensorNames;
    std::set<std::string> m_taken;
    std::map<std::string, int> m_repeats;
};

std::vector<std::string> cHeaderWarnings(const Solution& solution) {
    std::vector<std::string> warnings;
    if (!isComplete(solution.problem())) warnings.push_back(describeUnknownSizes(solution.problem()));
    if (solution.problem().document.options.steps)
        warnings.push_back("it holds only for " + formatSteps(plannedSteps(solution.problem())));
    if (solution.problem().runtime && !isAsLoaded(solution))
        warnings.emplace_back("its arena size holds only if the model is exported with this plan too");
    return warnings;
}

}  // namespace

Result<BuiltFile> buildCHeader(const Solution& solution) {
    return checkDeployable(solution).map(
        [&] { return BuiltFile{HeaderWriter(solution).write(), cHeaderWarnings(solution)}; });
}

}  // namespace stowage
