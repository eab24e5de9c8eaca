// The shapes of If, Loop, Scan and SequenceMap, which follow from those of their bodies.
#include "core/io/onnx/inference.h"
#include "core/io/onnx/rules.h"

namespace stowage::onnx {
namespace {

using Values = std::vector<Value>;

constexpr std::int64_t maxUnrolledIterations = 4096;

// Exporters write a `while` as a count that is never reached.
constexpr std::int64_t endlessTripCount = std::numeric_limits<std::int32_t>::max();

void setResults(Call& call, Values values) {
    if (values.size() < call.resultCount()) throw ShapeMismatch("it has more outputs than its body");
    for (std::size_t index = 0; index < values.size(); ++index) call.out(index) = std::move(values[index]);
}

Values mergeAll(Values a, const Values& b) {
    if (a.size() != b.size()) throw ShapeMismatch("its bodies differ in the number of their outputs");
    std::ranges::transform(a, b, a.begin(), mergeValues);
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
    Value all{.type = each.type, .shape = each.shape, .varies = each.varies, .whyUnknown = each.whyUnknown};
    if (!all.shape) return all;
    const auto position = static_cast<std::ptrdiff_t>(Call::axisAmong(all.shape->size() + 1, axis));
    all.shape->insert(all.shape->begin() + position, count);
    return all;
}

// Runs a body several times, and keeps for each of its values the largest size that it has had.
class SizeTracker {
public:
    SizeTracker(Inference& inference, const Body& body) : m_inference(inference), m_body(body) {}

    Values run(Values inputs) {
        Values outputs = m_inference.run(m_body, std::move(inputs));
        std::vector<std::optional<Value>> values = m_inference.valuesIn(m_body);
        for (std::size_t index = 0; index < m_values.size(); ++index) {
            if (m_values[index])
                values[index] = values[index] ? mergeValues(*m_values[index], *values[index]) : m_values[index];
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
        inference.clearValues(branches.at(condition == 0 ? 0 : 1));
        setResults(call, inference.run(branches.at(condition == 0 ? 1 : 0), {}));
        return;
    }
    Values first = inference.run(branches.at(0), {});
    setResults(call, mergeAll(std::move(first), inference.run(branches.at(1), {})));
}

// Widens the carried shapes until they hold for every iteration, and returns the body's outputs. `prefix` and `suffix`
// are the inputs that are not carried, and `skipped` counts the outputs before the carried ones.
Values runToFixedPoint(Inference& inference, const Body& body, const Values& prefix, Values state, const Values& suffix,
                       std::size_t skipped) {
    if (body.outputs.size() < skipped + state.size()) throw ShapeMismatch("its body has too few outputs");
    for (Value& value : state) value.numbers.reset();
    while (true) {
        Values inputs = prefix;
        inputs.insert(inputs.end(), state.begin(), state.end());
        inputs.insert(inputs.end(), suffix.begin(), suffix.end());
        Values outputs = inference.run(body, std::move(inputs));
        bool settled = true;
        for (std::size_t index = 0; index < state.size(); ++index) {
            Value wider = mergeValues(state[index], outputs[skipped + index]);
            if (haveSameShape(wider, state[index]) && bytesOf(wider) == bytesOf(state[index])) continue;
            // Once the budget is spent, the whole shape becomes unknown, which ends the widening.
            state[index] = {.type = wider.type,
                            .shape = inference.hasBudgetLeft() ? wider.shape : std::nullopt,
                            .isSequence = wider.isSequence,
                            .varies = wider.varies,
                            .whyUnknown = "a loop changes its shape, and the number of iterations is unknown"};
            settled = false;
        }
        if (settled) return outputs;
        if (!inference.hasBudgetLeft()) throw ShapeUnknown("its loops are nested too deeply to follow");
    }
}

// Infers the loop one iteration at a time. Returns false if the budget runs out.
bool unrollLoop(Inference& inference, Call& call, Values state, std::int64_t count) {
    const Body& body = call.node().bodies.front();
    const std::size_t carried = state.size();
    SizeTracker tracker(inference, body);
    Values results;  // These are true after whichever iteration the loop stops.
    bool mayHaveStopped = false;
    std::int64_t done = 0;
    for (Dim goesOn = 1; done < count && goesOn != 0; ++done) {
        if (!inference.hasBudgetLeft()) return false;
        state.insert(state.begin(), {scalar(Type::Int64, done), scalar(Type::Bool, 1)});
        Values outputs = tracker.run(std::move(state));
        mayHaveStopped = mayHaveStopped || !goesOn;
        const auto& condition = outputs.front().numbers;
        if (call.has(1)) goesOn = condition && !condition->empty() ? dimFrom(condition->front()) : Dim();
        outputs.erase(outputs.begin());
        state.assign(outputs.begin(), outputs.begin() + static_cast<std::ptrdiff_t>(carried));
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (index >= carried || mayHaveStopped) outputs[index] = mergeValues(results[index], outputs[index]);
        }
        results = std::move(outputs);
    }
    tracker.keep();
    for (std::size_t index = 0; index < results.size(); ++index) {
        // Every iteration computes a carried value straight into the output, which may have been larger on the way.
        const auto sizeBound = bytesOf(*inference.valueOf(body.outputs[index + 1]));
        if (index < carried && sizeBound > bytesOf(results[index]) && bytesOf(results[index]))
            results[index].sizeBound = sizeBound;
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
    if (count && (*count >= endlessTripCount || *count < 0)) count = Dim();

    Values outputs = runToFixedPoint(inference, body, {scalar(Type::Int64), scalar(Type::Bool)}, state, {}, 1);
    const std::vector<std::optional<Value>> general = inference.valuesIn(body);
    const bool complete = std::ranges::all_of(general, [](const auto& value) { return !value || bytesOf(*value); });
    if (!complete && count && *count > 0 && *count <= maxUnrolledIterations &&
        unrollLoop(inference, call, state, *count))
        return;
    inference.restore(body, general);
    outputs.erase(outputs.begin());
    // If the loop may stop early, the count is a bound.
    for (std::size_t index = state.size(); index < outputs.size(); ++index)
        outputs[index] = stacked(outputs[index], count);
    setResults(call, std::move(outputs));
}

void inferUnbatchedScan(Inference& inference, Call& call) {
    const auto scanned = static_cast<std::size_t>(call.integer("num_scan_inputs"));
    if (scanned > call.inputCount()) throw ShapeMismatch("it has too few inputs");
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
            Value{.type = call.in(input).type, .shape = call.in(input).shape, .whyUnknown = call.in(input).whyUnknown});
        if (!slice.shape) continue;
        const auto axis =
            slice.shape->begin() + static_cast<std::ptrdiff_t>(call.axis(input, inputAxes.at(slices.size() - 1)));
        count = unifyDims(count, *axis);
        slice.shape->erase(axis);
    }
    Values outputs = runToFixedPoint(inference, call.node().bodies.at(0), {}, state, slices, 0);
    const Integers outputAxes = call.integers("scan_output_axes", Integers(outputs.size()));
    for (std::size_t index = state.size(); index < outputs.size(); ++index)
        outputs[index] = stacked(outputs[index], count, outputAxes.at(index - state.size()));
    setResults(call, std::move(outputs));
}

// Before opset 9, the first input holds the sequence lengths, and all other inputs and all results have a batch axis.
void inferBatchedScan(Inference& inference, Call& call) {
    Values entries;
    for (std::size_t input = 1; input < call.inputCount(); ++input)
        entries.push_back({.type = call.in(input).type, .shape = axesOf(call.shape(input), 1)});
    std::vector<const Value*> inputs;
    inputs.reserve(entries.size());
    for (const Value& entry : entries) inputs.push_back(&entry);
    Call unbatched(call.node(), std::move(inputs));
    inferUnbatchedScan(inference, unbatched);
    for (std::size_t result = 0; result < call.resultCount(); ++result)
        call.out(result) = stacked(unbatched.out(result), call.length(1, 0));
}

void inferScan(Inference& inference, Call& call) {
    if (call.node().opset < 9) {
        inferBatchedScan(inference, call);
    } else {
        inferUnbatchedScan(inference, call);
    }
}

void inferSequenceMap(Inference& inference, Call& call) {
    const Body& body = call.node().bodies.at(0);
    for (std::size_t result = 0; result < call.resultCount(); ++result) call.out(result) = {.isSequence = true};
    if (!call.in(0).elements) throw ShapeUnknown("the length of its sequence is unknown");
    SizeTracker tracker(inference, body);
    std::vector<Values> results(body.outputs.size());
    for (std::size_t position = 0; position < call.in(0).elements->size(); ++position) {
        if (!inference.hasBudgetLeft()) throw ShapeUnknown("its sequence is too long to follow");
        Values inputs;
        for (std::size_t input = 0; input < call.inputCount(); ++input)
            inputs.push_back(call.in(input).elements ? call.in(input).elements->at(position) : call.in(input));
        const Values outputs = tracker.run(std::move(inputs));
        for (std::size_t index = 0; index < outputs.size(); ++index) results[index].push_back(outputs[index]);
    }
    tracker.keep();
    for (std::size_t index = 0; index < results.size(); ++index)
        call.out(index) =
            sequenceOf(results[index], results[index].empty() ? Type::Unknown : results[index].front().type);
}

struct ControlFlowRule {
    std::string_view type;
    void (*infer)(Inference&, Call&);
};

constexpr auto controlFlowRules = std::to_array<ControlFlowRule>(
    {{"If", inferIf}, {"Loop", inferLoop}, {"Scan", inferScan}, {"SequenceMap", inferSequenceMap}});

}  // namespace

bool isControlFlow(const Node& node) {
    return std::ranges::count(controlFlowRules, node.type, &ControlFlowRule::type) > 0;
}

void inferControlFlow(Inference& inference, Call& call) {
    // Until a body has been run, nothing is known of the results, and no value in the body counts as unused.
    for (std::size_t result = 0; result < call.resultCount(); ++result) call.out(result) = {};
    for (const Body& body : call.node().bodies) {
        std::vector<std::optional<Value>> values = inference.valuesIn(body);
        for (auto& value : values)
            value = value.value_or(Value{.whyUnknown = "the body that it is in could not be followed"});
        inference.restore(body, std::move(values));
    }
    std::ranges::find(controlFlowRules, call.node().type, &ControlFlowRule::type)->infer(inference, call);
}

}  // namespace stowage::onnx
