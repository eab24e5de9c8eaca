#pragma once

#include "tests/support/fixtures.h"

#include <nlohmann/json.hpp>

namespace stowage::test {

// The cases of tests/data/vectors/NAME.jsonl. Never empty.
std::vector<nlohmann::json> vectorsOf(std::string_view name);

nlohmann::json exported(const Solution& solution);

}  // namespace stowage::test
