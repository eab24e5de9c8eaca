// The com.microsoft operators for attention, for recurrent layers and for generating text.
#include "core/io/onnx/rules.h"

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

// The weights project the input to queries, keys and values at once. The cache holds keys and values together.
void packedAttention(Call& call, std::size_t past) {
    const Integers sizes = call.integers("qkv_hidden_sizes");
    const Dim hidden = sizes.empty() ? call.length(1, 1) / 3 : sizes.at(2);
    const Dim heads = call.integer("num_heads");
    call.out().shape = withLast(call.shape(0), hidden);
    call.out(1).shape = {2, call.length(0, 0), heads, call.length(0, 1) + (call.has(past) ? call.length(past, 3) : 0),
                         hidden / heads};
    if (call.has(past) && call.integer("past_present_share_buffer", 0) != 0) call.out(1).shape = call.shape(past);
}

void quantizedAttention(Call& call) {
    call.out().type = call.out(1).type = call.in(2).type;
    packedAttention(call, 8);
}

// Without keys, the query holds the keys and values too.
Dim queryHeadSize(const Call& call, Dim heads) {
    if (call.shape(0).size() == 5) return call.length(0, 4);
    return call.length(0, 2) / (call.has(1) ? heads : 3 * heads);
}

// The past keys, the past values and the length of the past are three inputs in a row, from `pastKeys` on.
void multiHeadAttention(Call& call, std::size_t pastKeys) {
    const std::size_t pastLength = pastKeys + 2;
    const Dim heads = call.integer("num_heads");
    const Dim batch = call.length(0, 0);
    const Dim keySize = queryHeadSize(call, heads);
    Dim valueSize = keySize;
    if (call.has(2)) valueSize = call.shape(2).size() == 4 ? call.length(2, 3) : call.length(2, 2) / heads;
    call.out().shape = {batch, call.length(0, 1), heads * valueSize};

    const Dim newSteps = call.has(1) ? call.length(1, call.shape(1).size() == 4 ? 2 : 1) : call.length(0, 1);
    Dim attendedSteps = newSteps + (call.has(pastKeys) ? call.length(pastKeys, 2) : 0);
    Dim cacheSteps = attendedSteps;
    // With its past length as an input, the cache is allocated in full beforehand.
    if (call.has(pastKeys) && call.has(pastLength)) {
        attendedSteps = newSteps + call.lengthIn(pastLength);
        cacheSteps = call.length(pastKeys, 2);
    }
    call.out(1).shape = {batch, heads, cacheSteps, keySize};
    call.out(2).shape = {batch, heads, cacheSteps, valueSize};
    call.out(3).shape = {batch, heads, call.length(0, 1), attendedSteps};
}

// Sets the first result of an attention whose keys and values have fewer heads, and returns the size of a head.
Dim setGroupedOutput(Call& call) {
    const Dim heads = call.integer("num_heads");
    const Dim keyHeads = call.integer("kv_num_heads");
    const Dim headSize = call.length(0, 2) / (call.has(1) ? heads : heads + 2 * keyHeads);
    call.out().shape = withLast(call.shape(0), heads * headSize);
    return headSize;
}

// The cache grows to the total length, unless it is that long already or holds only a sliding window.
Dim groupedCacheSteps(Call& call, Dim total) {
    const Dim past = call.has(3) ? call.length(3, 2) : 0;
    if (!past || call.integer("sliding_window_cache", 0) != 0) return past;
    if (total) return std::max(*total, *past);
    if (past != 0)
        call.assume(
            "the total sequence length of GroupQueryAttention is known only at run time, so its cache is taken "
            "to grow by the new steps");
    return past + call.length(0, 1);
}

void groupQueryAttention(Call& call) {
    call.out(1).type = call.out(2).type = call.in(call.has(3) ? 3 : 0).type;
    const Dim headSize = setGroupedOutput(call);
    const Dim batch = call.length(0, 0);
    const Dim total = call.has(6) ? call.lengthIn(6) : Dim();
    const Dim steps = groupedCacheSteps(call, total);
    // A quantised cache may pack several values into an element.
    const Dim cachedHeadSize = call.has(3) ? call.length(3, 3) : headSize;
    call.out(1).shape = call.out(2).shape = {batch, call.integer("kv_num_heads"), steps, cachedHeadSize};
    call.out(3).shape = {batch, call.integer("num_heads"), call.length(0, 1), total ? total : steps};
}

void sparseAttention(Call& call) {
    setGroupedOutput(call);
    call.out(1).shape = call.shape(3);
    call.out(2).shape = call.shape(4);
}

// The results have room for the greatest length, however early the search ends.
void beamSearch(Call& call) {
    const Type scoreType = call.has(5) ? call.in(5).type : Type::Float;
    call.out().type = Type::Int32;
    for (const std::size_t result : {1, 2, 3, 4}) call.out(result).type = scoreType;
    const Dim batch = call.length(0, 0);
    const Dim maxLength = call.lengthIn(1);
    const Dim returned = call.lengthIn(4);
    call.out().shape = {batch, returned, maxLength};
    call.out(1).shape = {batch, returned};
    call.out(4).shape = {batch};

    const bool continuesItsInput = call.integer("model_type", 0) == 0;
    const Dim generated = continuesItsInput ? maxLength - call.length(0, 1) : Dim();
    const std::int64_t vocabulary = call.integer("vocab_size", -1);
    call.out(2).shape = {generated, batch, call.lengthIn(3), vocabulary > 0 ? vocabulary : Dim()};
}

void greedySearch(Call& call) {
    call.out(1).type = Type::Float;
    call.out().shape = {call.length(0, 0), call.lengthIn(1)};
}

// Predicted tokens are appended for as long as they match the source.
void detectBifurcation(Call& call) {
    call.out(1).shape = call.in(2).shape;
    call.out().shape = call.has(3) ? Shape(1) : call.shape(1);
}

constexpr auto microsoftAttentionTable = std::to_array<Rule>({
    {"Attention", [](Call& call) { packedAttention(call, 4); }},
    {"QAttention", quantizedAttention},
    {"MultiHeadAttention", [](Call& call) { multiHeadAttention(call, 6); }},
    {"DecoderMaskedMultiHeadAttention", [](Call& call) { multiHeadAttention(call, 5); }},
    {"GroupQueryAttention", groupQueryAttention},
    {"SparseAttention", sparseAttention},
    {"AttnLSTM DynamicQuantizeLSTM", [](Call& call) { inferAs("LSTM", call); }},

    {"BeamSearch WhisperBeamSearch", beamSearch},
    {"GreedySearch Sampling", greedySearch},
    {"BifurcationDetector", detectBifurcation, Kind::DataDependent},
    {"NGramRepeatBlock", [](Call& call) { call.out() = {.type = call.in(1).type, .shape = call.in(1).shape}; }},
});

}  // namespace

std::span<const Rule> microsoftAttentionRules() {
    return microsoftAttentionTable;
}

}  // namespace stowage::onnx
