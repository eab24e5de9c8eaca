#pragma once

#include "core/plan/option_table.h"

// Writes the option table in the forms that the schemas and the man page need.
namespace stowage::test {

template <class Type>
bool is(const OptionSpec& spec) {
    return std::holds_alternative<Type>(spec.type);
}

// `sizeDefinition` names the schema of a size: a document may have "4 KiB" where a plan has only numbers.
std::string schemaOfOptions(std::string_view sizeDefinition, std::string_view indent);
std::string manPageOfOptions();

}  // namespace stowage::test
