#pragma once

#include "core/model/document_kind.h"

#include <span>
#include <variant>

// Describes each member of Options once. The command line, the JSON readers and writers, the schemas, the library and
// the window's toolbar all loop over this table.
namespace stowage {

// The types that an option can have. Each holds the member of Options in which the value is kept.

struct SizeOption {  // A number of bytes, at least 1.
    std::optional<Bytes> Options::* member;
};
struct ExponentOption {  // Files hold an exponent from 0 to 62.
    std::optional<int> Options::* member;
    bool typedAsSize = false;  // People type the power of two itself, such as 1KiB.
    int least = 0;
    int most = 62;
};
struct FlagOption {
    std::optional<bool> Options::* member;
    bool valueWhenGiven = true;
};
struct TextOption {
    std::optional<std::string> Options::* member;
    Result<std::string> (*normalise)(std::string_view typed) = nullptr;  // If set, it checks what people type.
};
struct ChoiceOption {  // An enum, which is read and set by the position of its word.
    std::span<const std::string_view> words;
    std::optional<std::size_t> (*get)(const Options&);
    void (*set)(Options&, std::optional<std::size_t>);
};
struct NamesOption {  // The option can be repeated, and one text can give several names with semicolons between.
    std::set<std::string> Options::* member;
};
struct StepRangeOption {
    std::optional<Lifetime> Options::* member;
};
struct PoolSizesOption {
    PoolSizes Options::* member;
};
struct DimensionsOption {
    DimensionBindings Options::* member;
};
struct GivenSizesOption {
    GivenSizes Options::* member;
};

using OptionType = std::variant<SizeOption, ExponentOption, FlagOption, TextOption, ChoiceOption, NamesOption,
                                StepRangeOption, PoolSizesOption, DimensionsOption, GivenSizesOption>;

// How an option appears in the window's toolbar.
struct ToolbarControl {
    std::string_view label;  // An ampersand marks the letter that reaches the control with Alt.
    std::string_view name;   // For screen readers and the undo menu.
    std::string_view tooltip;
    int width = 70;                              // The width of a text field, in pixels.
    bool isRare = false;                         // The control is behind the Options button.
    bool (*isShown)(const Document&) = nullptr;  // Null means always.
    // This must hold as well. It may look at every tensor, so it is not asked after every edit.
    bool (*applies)(const Document&) = nullptr;
};

struct OptionSpec {
    std::string_view key;        // The name in JSON.
    std::string_view flag;       // The name on the command line and in the library, without the dashes.
    std::string_view valueName;  // Stands for the value in --help.
    std::string help;
    OptionType type;
    // If only one planner reads the option, this is its id. JSON then keeps the option in an object of that name.
    std::string_view planner;
    std::optional<ToolbarControl> toolbar;
};

// The rows are in the order in which options are listed, shown and saved.
std::span<const OptionSpec> optionTable();
Result<const OptionSpec*> findOption(std::string_view flag);

bool isSet(const OptionSpec& spec, const Options& options);
void clearOption(const OptionSpec& spec, Options& options);

// Every choice that is made in `overrides` replaces the one in `options`. Maps are merged entry by entry.
Options overridden(Options options, const Options& overrides);

}  // namespace stowage
