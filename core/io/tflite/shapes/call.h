#pragma once

#include "core/io/tflite/shapes/value.h"

namespace stowage::tflite {

// Thrown by a shape rule that has no answer.
class NoShape : public std::runtime_error {
public:
    NoShape(Obstacle obstacle, const std::string& reason) : std::runtime_error(reason), m_obstacle(obstacle) {}
    Obstacle obstacle() const { return m_obstacle; }

private:
    Obstacle m_obstacle;
};

template <class... Args>
[[noreturn]] void cannotRun(fmt::format_string<Args...> format, Args&&... args) {
    throw NoShape(Obstacle::CannotRun, fmt::format(format, std::forward<Args>(args)...));
}

// One operator as its shape rule sees it. Operands are numbered as in the file, and all have a known size. Asking for
// what is missing or not known throws NoShape, so a rule need only state the usual case.
class Call {
public:
    // An omitted operand is null. `results` come with their types, and the rule fills in the rest.
    Call(const Node& node, std::span<const Value* const> operands, std::span<Value> results)
        : m_node(node), m_operands(operands), m_results(results) {}

    const Node& node() const { return m_node; }
    std::size_t operandCount() const { return m_operands.size(); }
    std::size_t resultCount() const { return m_results.size(); }
    bool has(std::size_t index) const { return index < m_operands.size() && m_operands[index]; }

    const Value& operand(std::size_t index) const;
    const TensorShape& shape(std::size_t index) const;
    const TensorShape& shape(std::size_t index, std::size_t rank) const;
    std::int64_t count(std::size_t index) const { return elementCount(*operand(index).shape); }

    // Gives NaN for each element that is not known, and nothing for an operand that is too large to track.
    Elements elements(std::size_t index) const;
    // These two need every element to be known.
    std::vector<std::int64_t> integers(std::size_t index) const;
    std::int64_t integer(std::size_t index) const { return integers(index).at(0); }

    template <class T>
    T options() const {
        return optionsOf<T>(m_node);
    }

    // Elements are kept only if there is one for each place in the shape.
    void setResult(TensorShape shape, Elements elements = {}) { setResultAt(0, std::move(shape), std::move(elements)); }
    void setResultAt(std::size_t index, TensorShape shape, Elements elements = {});
    Value& result(std::size_t index);

private:
    const Node& m_node;
    std::span<const Value* const> m_operands;
    std::span<Value> m_results;
};

// Throws for an element that is not known. A value beyond 32 bits comes out as just beyond them.
std::int64_t integerOf(double element);

// Turns an axis that may count from the end into a position, and checks it.
std::size_t axisOf(std::int64_t axis, std::size_t rank);

// Returns the lengths of the axes [from, to), or from `from` to the end.
TensorShape axesOf(const TensorShape& shape, std::size_t from, std::optional<std::size_t> to = {});
TensorShape joined(TensorShape front, const TensorShape& back);

// Follows NumPy's broadcasting rule.
TensorShape broadcast(const TensorShape& one, const TensorShape& other);

}  // namespace stowage::tflite
