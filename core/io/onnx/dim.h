#pragma once

#include "core/base/result.h"

#include <optional>
#include <stdexcept>
#include <vector>

namespace stowage::onnx {

// A node cannot run on the inputs that it has. Thrown inside a shape rule, and caught around it.
class Mismatch : public std::runtime_error {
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

// Two lengths that must be equal: whichever is known.
Dim agreed(Dim a, Dim b);

using Shape = std::vector<Dim>;

Dim product(const Shape& shape);
Shape joined(Shape front, const Shape& back);

// The axes [from, to), where a negative bound counts from the end.
Shape axesOf(const Shape& shape, std::int64_t from, std::optional<std::int64_t> to = {});

// By NumPy's rule.
Shape broadcast(const Shape& a, const Shape& b);

// "[1, ?, 64]".
std::string describe(const Shape& shape);

}  // namespace stowage::onnx
