#pragma once

#include "core/base/result.h"

#include <optional>
#include <stdexcept>
#include <vector>

namespace stowage::onnx {

// Thrown by a shape rule when its node cannot run on the inputs that it has.
class ShapeMismatch : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The length of one axis, if it is known. Arithmetic on an unknown one is unknown, and never overflows silently.
class Dim {
public:
    Dim() = default;
    Dim(std::int64_t length) : m_length(length) {}

    explicit operator bool() const { return m_length.has_value(); }
    std::int64_t operator*() const { return *m_length; }
    bool operator==(const Dim&) const = default;

    friend Dim operator+(Dim a, Dim b);
    friend Dim operator-(Dim a, Dim b);
    friend Dim operator*(Dim a, Dim b);
    friend Dim operator/(Dim a, Dim b);  // Rounds down.

private:
    std::optional<std::int64_t> m_length;
};

Dim divideUp(Dim a, Dim b);

// Returns whichever length is known, and throws if both are known and differ.
Dim unifyDims(Dim a, Dim b);

using Shape = std::vector<Dim>;

// Says whether the shapes have one rank, and agree wherever both lengths are known.
bool areCompatible(const Shape& a, const Shape& b);

Dim product(const Shape& shape);
Shape joined(Shape front, const Shape& back);
Shape withLast(Shape shape, Dim length);

// Returns the axes [from, to), where a negative bound counts from the end.
Shape axesOf(const Shape& shape, std::int64_t from, std::optional<std::int64_t> to = {});

// Follows NumPy's broadcasting rule.
Shape broadcast(const Shape& a, const Shape& b);

// "[1, ?, 64]".
std::string describe(const Shape& shape);

}  // namespace stowage::onnx
