#include "tests/support/vectors.h"

#include "core/io/export.h"

#include <sstream>

namespace stowage::test {

std::vector<nlohmann::json> vectorsOf(std::string_view name) {
    const QString path = formatted("tests/data/vectors/{}.jsonl", name);
    std::istringstream lines(contentOf(sourcePath(path)));
    std::vector<nlohmann::json> vectors;
    for (std::string line; std::getline(lines, line);) vectors.push_back(nlohmann::json::parse(line));
    if (vectors.empty()) throw std::runtime_error("no vectors");
    return vectors;
}

nlohmann::json exported(const Solution& solution) {
    std::ostringstream text;
    writePlanJson(solution, text);
    return nlohmann::json::parse(text.str());
}

}  // namespace stowage::test
