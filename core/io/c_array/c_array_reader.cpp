#include "core/io/c_array/c_tokens.h"
#include "core/io/c_array/model_array.h"
#include "core/io/reader.h"

namespace stowage {

// A table may have comments that begin with a hash too, so only these directives count, and only at the very start.
bool isCSource(std::string_view text) {
    constexpr std::size_t mostTokens = 200;
    constexpr auto directives =
        std::to_array<std::string_view>({"#include", "#ifndef", "#ifdef", "#pragma", "#define"});
    c::Tokenizer tokens(text);
    const c::Token first = tokens.next();
    const std::string_view start = text.substr(first.text.data() - text.data());
    const auto startsWith = [&](std::string_view directive) { return start.starts_with(directive); };
    if (std::ranges::any_of(directives, startsWith)) return true;

    // Otherwise an array must be defined near the start, or the text must be a bare list of a model's bytes.
    if (first.kind == c::Token::Kind::Number)
        return start.substr(0, 80).find("0x54, 0x46, 0x4c, 0x33") != std::string_view::npos;
    bool hasByteType = first.text == "char" || first.text.ends_with("_t");
    for (std::size_t count = 0; count < mostTokens; ++count) {
        const c::Token token = tokens.next();
        hasByteType = hasByteType || token.text == "char" || token.text.ends_with("_t");
        const bool opensInitialiser =
            token.is('=') && (tokens.peek().is('{') || tokens.peek().kind == c::Token::Kind::String);
        if (hasByteType && (opensInitialiser || (token.is(']') && tokens.peek().is('{')))) return true;
    }
    return false;
}

ImportedDocument readCSource(std::string_view text, const ReadContext& context) {
    const std::vector<c::ModelArray> arrays = c::findModelArrays(text);
    if (arrays.empty())
        reject("this is C source, but no array in it holds a TFLite model; open the file that has the model's bytes");
    const c::ModelArray& array = arrays.front();
    const auto place = [&] { return array.name.empty() ? "the array" : "the array " + inQuotes(array.name); };
    ImportedDocument import = atPlace(place, [&] { return readTflite(array.model, context); });
    if (arrays.size() > 1)
        import.warnings.push_back(fmt::format("the file holds {}, and only the first, {}, is read",
                                              counted(arrays.size(), "model"), inQuotes(array.name)));
    return import;
}

}  // namespace stowage
