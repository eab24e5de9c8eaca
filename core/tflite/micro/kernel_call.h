#pragma once

#include "core/tflite/codes.h"
#include "core/tflite/micro/allocator.h"

#include <set>

namespace stowage::micro {

// An operand of an operator, by its position in the file.
struct Operand {
    bool isOutput = false;
    std::size_t index = 0;
};

constexpr Operand in(std::size_t index) {
    return {false, index};
}

constexpr Operand out(std::size_t index) {
    return {true, index};
}

// Thrown by a kernel that makes AllocateTensors() fail.
class KernelRefusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The runtime counts bytes in an int.
inline constexpr Bytes mostBytesOfBuffer = INT32_MAX;

// Multiplies without overflow: a product above 2^40, which is too large for any buffer, comes out as 2^40. A negative
// factor counts as 0.
Bytes product(std::initializer_list<std::int64_t> factors);

// What the kernels of one model share while it loads.
struct ModelState {
    const tflite::Program& program;
    IdVector<TensorId, TensorShape> shapes;           // The shapes that the kernels see.
    std::set<TensorId> reshaped;                      // A kernel has replaced the stored shapes of these.
    std::map<TensorId, std::string> variableHandles;  // Gives the name of the resource variable.
    std::set<std::string> allocatedVariables;
    std::string estimateBecause;
};

// One operator as its kernel sees it while the model loads. Asking for an operand, an axis or an option that is missing
// throws KernelRefusal, so a kernel's row need only state the usual case.
class KernelCall {
public:
    KernelCall(const Target& target, LoadingArena& arena, ModelState& model, const tflite::Node& node,
               OperatorNeeds& needs)
        : m_target(target), m_arena(arena), m_model(model), m_node(node), m_needs(needs) {}

    const Target& target() const { return m_target; }
    const tflite::Node& node() const { return m_node; }
    ModelState& model() { return m_model; }

    bool has(Operand operand) const;
    TensorId idOf(Operand operand) const;
    const tflite::StoredTensor& stored(Operand operand) const { return m_model.program.tensors[idOf(operand)]; }
    int type(Operand operand) const { return stored(operand).type; }
    const tflite::Quantization& quantization(Operand operand) const { return stored(operand).quantization; }
    bool isConstant(Operand operand) const { return stored(operand).dataSize.has_value(); }

    std::int64_t rank(Operand operand) const { return std::ssize(m_model.shapes[idOf(operand)]); }
    std::int64_t length(Operand operand, std::int64_t axis) const;  // A negative axis counts from the end.
    std::int64_t count(Operand operand) const;
    Bytes elementSize(Operand operand) const { return tflite::elementType(type(operand)).bitsInArena / 8; }

    template <class T>
    T options() const {
        return tflite::optionsOf<T>(m_node);
    }
    std::int64_t customOption(std::string_view name) const;  // It may not be negative.

    // Makes a temporary tensor for each of the operands that is present. They last until the operator is prepared.
    void inspect(std::initializer_list<Operand> operands);
    // Takes `times` pieces of the tail.
    void keep(TailUse use, Bytes size, std::int64_t times = 1);
    void requestScratch(Bytes size);

    template <class... Args>
    [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
        throw KernelRefusal(fmt::format(format, std::forward<Args>(args)...));
    }

    // Records that the runtime itself is not predictable for this operator.
    void markAsEstimate(std::string_view reason);
    // Records that the model loads, but that Invoke() would fail. The first cause is kept.
    void failToInvoke(std::string cause);
    const std::string& invokeFailure() const { return m_invokeFailure; }

private:
    void checkSize(Bytes size) const;

    const Target& m_target;
    LoadingArena& m_arena;
    ModelState& m_model;
    const tflite::Node& m_node;
    OperatorNeeds& m_needs;
    std::string m_invokeFailure;
};

// "input 1", "output 0".
std::string describe(Operand operand);

// Returns the number of elements as `product` does, or -1 if a length is negative.
std::int64_t countOf(const TensorShape& shape);

}  // namespace stowage::micro
