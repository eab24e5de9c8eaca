#pragma once

#include "core/io/onnx/program.h"

#include <deque>
#include <functional>

namespace stowage::onnx {

// Thrown when a rule needs something that is not known before the model runs.
class ShapeUnknown : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

using Integers = std::vector<std::int64_t>;

// One node with what is known of its inputs, as a shape rule sees it. The accessors throw ShapeUnknown for what is
// unknown and ShapeMismatch for what is missing or out of range, so that a rule need only state the formula.
class Call {
public:
    Call(const Node& node, std::vector<const Value*> inputs);

    const Node& node() const { return m_node; }
    std::size_t inputCount() const { return m_inputs.size(); }
    std::size_t resultCount() const { return m_node.outputs.size(); }

    bool has(std::size_t input) const { return input < m_inputs.size() && m_inputs[input]; }
    const Value& in(std::size_t input) const;
    const Shape& shape(std::size_t input) const;
    Dim length(std::size_t input, std::int64_t axis) const;
    std::size_t axis(std::size_t input, std::int64_t axis) const { return axisAmong(shape(input).size(), axis); }

    // These read the elements of a small input. The first two allow unknown elements, and the last two do not.
    Shape lengthsIn(std::size_t input) const;
    Dim lengthIn(std::size_t input) const;
    const Numbers& numbersIn(std::size_t input) const;
    Integers integersIn(std::size_t input) const;

    const proto::Attribute* attribute(std::string_view name) const;
    std::int64_t integer(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::int64_t otherwise) const;
    Integers integers(std::string_view name, Integers otherwise = {}) const;
    std::string text(std::string_view name, std::string_view otherwise = {}) const;
    Type type(std::string_view name, Type otherwise) const;
    // Returns the length of a list of numbers or strings, or 0 if it is absent.
    std::int64_t entryCount(std::string_view name) const;

    // Reads a list that is an attribute in earlier opsets and an input in later ones. It is empty if both are absent.
    Integers integersFrom(std::string_view name, std::size_t input) const;

    // A result has the first input's type until the rule says otherwise. A rule sets types before it reads shapes,
    // since a shape from the file or the user may complete a result after a throw. It may set results that the node
    // omits.
    Value& out(std::size_t result = 0);
    std::vector<Value> takeResults();

    // Records something that the rule had to assume, which the user gets as a warning.
    void assume(std::string assumption) { m_assumption = std::move(assumption); }
    const std::string& assumption() const { return m_assumption; }

    // Constant-folds a result whose shape is already set, if it is small.
    void fold(const std::function<Number(const Integers& position)>& element, std::size_t result = 0);

    // Returns an input's element, which is unknown unless it was folded. Axes of length 1 or missing broadcast.
    Number at(std::size_t input, const Integers& position) const;

    static std::size_t axisAmong(std::size_t rank, std::int64_t axis);

private:
    const Node& m_node;
    std::vector<const Value*> m_inputs;
    std::deque<Value> m_results;
    std::string m_assumption;
};

}  // namespace stowage::onnx
