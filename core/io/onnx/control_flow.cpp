// The shapes of If, Loop, Scan and SequenceMap, which follow from those of their bodies.
#include "core/io/onnx/inference.h"

namespace stowage::onnx {
namespace {

using Values = std::vector<Value>;

constexpr std::int64_t mostIterationsFollowed = 4096;

// Exporters write a `while` as a count that is never reached.
constexpr std::int64_t endless = std::numeric_limits<std::int32_t>::max();

void setResults(Call& call, Values values) {
    if (values.size() < call.resultCount()) throw Mismatch("it has more outputs than its body");
    for (std::size_t index = 0; index < values.size(); ++index) call.out(index) = std::move(values[index]);
}

Values either(Values a, const Values& b) {
    if (a.size() != b.size()) throw Mismatch("its bodies differ in the number of their outputs");
    std::ranges::transform(a, b, a.begin(), eitherOf);
    return a;
}

bool haveSameShape(const Value& a, const Value& b) {
    if (a.elements && b.elements) return std::ranges::equal(*a.elements, *b.elements, haveSameShape);
    return a.shape == b.shape && !a.elements == !b.elements;
}

Value scalar(Type type, Number number = unknownNumber) {
    return {.type = type, .shape = Shape(), .numbers = Numbers{number}};
}

Value stacked(const Value& each, Dim count, std::int64_t axis = 0) {
    Value all{.type = each.type, .shape = each.shape, .because = each.because};
    if (all.shape)
        all.shape->insert(
            all.shape->begin() + static_cast<std::ptrdiff_t>(Call::axisAmong(all.shape->size() + 1, axis)), count);
    return all;
}

// Keeps, for every value of a body, room for the largest that it has been over several runs.
class Largest {
public:
    Largest(Inference& inference, const Body& body) : m_inference(inference), m_body(body) {}

    Values run(Values inputs) {
        Values outputs = m_inference.run(m_body, std::move(inputs));
        std::vector<std::optional<Value>> values = m_inference.valuesIn(m_body);
        for (std::size_t index = 0; index < m_values.size(); ++index) {
            if (m_values[index])
                values[index] = values[index] ? eitherOf(*m_values[index], *values[index]) : m_values[index];
        }
        m_values = std::move(values);
        return outputs;
    }

    void keep() { m_inference.restore(m_body, std::move(m_values)); }

private:
    Inference& m_inference;
    const Body& m_body;
    std::vector<std::optional<Value>> m_values;
};

void inferIf(Inference& inference, Call& call) {
    const std::vector<Body>& branches = call.node().bodies;
    if (const Dim condition = call.lengthIn(0)) {
        inference.forget(branches.at(condition == 0 ? 0 : 1));
        setResults(call, inference.run(branches.at(condition == 0 ? 1 : 0), {}));
        return;
    }
    Values first = inference.run(branches.at(0), {});
    setResults(call, either(std::move(first), inference.run(branches.at(1), {})));
}

// Runs the body on shapes that hold for every iteration, leaving open the lengths that change. Returns its outputs.
// `prefix` and `suffix` are the inputs that are not carried, and `skipped` is the number of outputs before those that
// are.
Values runOnAnyIteration(Inference& inference, const Body& body, const Values& prefix, Values state,
                         const Values& suffix, std::size_t skipped) {
    if (body.outputs.size() < skipped + state.size()) throw Mismatch("its body has too few outputs");
    for (Value& value : state) value.numbers.reset();
    while (true) {
        Values inputs = prefix;
        inputs.insert(inputs.end(), state.begin(), state.end());
        inputs.insert(inputs.end(), suffix.begin(), suffix.end());
        Values outputs = inference.run(body, std::move(inputs));
        bool settled = true;
        for (std::size_t index = 0; index < state.size(); ++index) {
            Value wider = eitherOf(state[index], outputs[skipped + index]);
            if (haveSameShape(wider, state[index])) continue;
            // Out of budget, it gives up on the shape at once.
            state[index] = {.type = wider.type,
                            .shape = inference.canAffordMore() ? wider.shape : std::nullopt,
                            .isSequence = wider.isSequence,
                            .because = "a loop changes its shape, and the number of iterations is unknown"};
            settled = false;
        }
        if (settled) return outputs;
        if (!inference.canAffordMore()) throw Undecided("its loops are nested too deeply to follow");
    }
}

// Iteration by iteration. False if that is too much work.
bool followLoop(Inference& inference, Call& call, Values state, std::int64_t count) {
    const Body& body = call.node().bodies.front();
    const std::size_t carried = state.size();
    Largest largest(inference, body);
    Values results;  // What holds wherever the loop may have stopped.
    bool mayHaveStopped = false;
    std::int64_t done = 0;
    for (Dim goesOn = 1; done < count && goesOn != 0; ++done) {
        if (!inference.canAffordMore()) return false;
        state.insert(state.begin(), {scalar(Type::Int64, static_cast<Number>(done)), scalar(Type::Bool, 1)});
        Values outputs = largest.run(std::move(state));
        mayHaveStopped = mayHaveStopped || !goesOn;
        const auto& condition = outputs.front().numbers;
        if (call.has(1)) goesOn = condition && !condition->empty() ? dimFrom(condition->front()) : Dim();
        outputs.erase(outputs.begin());
        state.assign(outputs.begin(), outputs.begin() + static_cast<std::ptrdiff_t>(carried));
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (index >= carried || mayHaveStopped) outputs[index] = eitherOf(results[index], outputs[index]);
        }
        results = std::move(outputs);
    }
    largest.keep();
    for (std::size_t index = 0; index < results.size(); ++index) {
        // Every iteration computes a carried value straight into the output, which may have been larger on the way.
        const auto room = bytesOf(*inference.valueOf(body.outputs[index + 1]));
        if (index < carried && room > bytesOf(results[index]) && bytesOf(results[index])) results[index].room = room;
        if (index >= carried) results[index] = stacked(results[index], done);
    }
    setResults(call, std::move(results));
    return true;
}

void inferLoop(Inference& inference, Call& call) {
    const Body& body = call.node().bodies.at(0);
    Values state;
    for (std::size_t input = 2; input < call.inputCount(); ++input) state.push_back(call.in(input));
    Dim count = call.has(0) ? call.lengthIn(0) : Dim();
    if (count && (*count >= endless || *count < 0)) count = Dim();

    Values outputs = runOnAnyIteration(inference, body, {scalar(Type::Int64), scalar(Type::Bool)}, state, {}, 1);
    const std::vector<std::optional<Value>> general = inference.valuesIn(body);
    const bool complete = std::ranges::all_of(general, [](const auto& value) { return !value || bytesOf(*value); });
    if (!complete && count && *count > 0 && *count <= mostIterationsFollowed &&
        followLoop(inference, call, state, *count))
        return;
    inference.restore(body, general);
    outputs.erase(outputs.begin());
    // If the loop may stop early, the count is a bound.
    for (std::size_t index = state.size(); index < outputs.size(); ++index)
        outputs[index] = stacked(outputs[index], count);
    setResults(call, std::move(outputs));
}

void inferScan(Inference& inference, Call& call) {
    if (call.node().opset < 9) throw Undecided("the form that it had before opset 9 has no shape rule");
    const auto scanned = static_cast<std::size_t>(call.integer("num_scan_inputs"));
    if (scanned > call.inputCount()) throw Mismatch("it has too few inputs");
    const Integers inputAxes = call.integers("scan_input_axes", Integers(scanned));
    Values state;
    Values slices;
    Dim count;
    for (std::size_t input = 0; input < call.inputCount(); ++input) {
        if (input + scanned < call.inputCount()) {
            state.push_back(call.in(input));
            continue;
        }
        Value& slice = slices.emplace_back(
            Value{.type = call.in(input).type, .shape = call.in(input).shape, .because = call.in(input).because});
        if (!slice.shape) continue;
        const auto axis =
            slice.shape->begin() + static_cast<std::ptrdiff_t>(call.axis(input, inputAxes.at(slices.size() - 1)));
        count = agreed(count, *axis);
        slice.shape->erase(axis);
    }
    Values outputs = runOnAnyIteration(inference, call.node().bodies.at(0), {}, state, slices, 0);
    const Integers outputAxes = call.integers("scan_output_axes", Integers(outputs.size()));
    for (std::size_t index = state.size(); index < outputs.size(); ++index)
        outputs[index] = stacked(outputs[index], count, outputAxes.at(index - state.size()));
    setResults(call, std::move(outputs));
}

void inferSequenceMap(Inference& inference, Call& call) {
    const Body& body = call.node().bodies.at(0);
    for (std::size_t result = 0; result < call.resultCount(); ++result) call.out(result) = {.isSequence = true};
    if (!call.in(0).elements) throw Undecided("the length of its sequence is unknown");
    Largest largest(inference, body);
    std::vector<Values> results(body.outputs.size());
    for (std::size_t position = 0; position < call.in(0).elements->size(); ++position) {
        if (!inference.canAffordMore()) throw Undecided("its sequence is too long to follow");
        Values inputs;
        for (std::size_t input = 0; input < call.inputCount(); ++input)
            inputs.push_back(call.in(input).elements ? call.in(input).elements->at(position) : call.in(input));
        const Values outputs = largest.run(std::move(inputs));
        for (std::size_t index = 0; index < outputs.size(); ++index) results[index].push_back(outputs[index]);
    }
    largest.keep();
    for (std::size_t index = 0; index < results.size(); ++index)
        call.out(index) =
            sequenceOf(results[index], results[index].empty() ? Type::Unknown : results[index].front().type);
}

}  // namespace

bool inferControlFlow(Inference& inference, Call& call) {
    constexpr auto operators = std::to_array<std::pair<std::string_view, void (*)(Inference&, Call&)>>(
        {{"If", inferIf}, {"Loop", inferLoop}, {"Scan", inferScan}, {"SequenceMap", inferSequenceMap}});
    const auto* found = std::ranges::find(operators, call.node().type, [](const auto& entry) { return entry.first; });
    if (found == operators.end()) return false;
    // Until its body has been run, nothing is known of a result, not even its type, and nothing in the body is ruled
    // out.
    for (std::size_t result = 0; result < call.resultCount(); ++result) call.out(result) = {};
    for (const Body& body : call.node().bodies) {
        std::vector<std::optional<Value>> values = inference.valuesIn(body);
        for (auto& value : values)
            value = value.value_or(Value{.because = "the body that it is in could not be followed"});
        inference.restore(body, std::move(values));
    }
    found->second(inference, call);
    return true;
}

}  // namespace stowage::onnx
