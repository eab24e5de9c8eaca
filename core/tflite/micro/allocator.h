#pragma once

#include "core/tflite/micro/target.h"
#include "core/tflite/program.h"

namespace stowage::micro {

// A size or an alignment in bytes that depends on the target's ABI.
class PerAbi {
public:
    constexpr PerAbi(Bytes all = 0) : m_values{all, all, all} {}
    constexpr PerAbi(Bytes bits32, Bytes bits64) : m_values{bits32, bits32, bits64} {}
    constexpr PerAbi(Bytes shortEnums32, Bytes plain32, Bytes plain64) : m_values{shortEnums32, plain32, plain64} {}

    constexpr Bytes on(const Target& target) const { return m_values[static_cast<std::size_t>(target.abi)]; }

private:
    std::array<Bytes, 3> m_values;
};

inline constexpr Bytes intSize = 4;
inline constexpr PerAbi pointerSize{4, 8};
inline constexpr PerAbi evalTensorSize{12, 24};

// The size of a TfLiteIntArray, which has a count and then its elements.
constexpr Bytes intArraySize(std::int64_t count) {
    return intSize * (count + 1);
}

// Follows the calls that a MicroAllocator makes while models load, and finds the least arena in which all succeed. The
// bottom of the arena then holds the list of scratch requests, and above that the temporary data. The tail is at the
// top.
class LoadingArena {
public:
    explicit LoadingArena(const Target& target);

    Bytes peak() const { return m_peak; }

    // Each of these two adds to the tail, and returns by how much that has grown.
    Bytes keep(Bytes size, Bytes alignment = microAlignment);
    Bytes keepTensor(const tflite::Quantization& quantization);

    // Adds the temporary TfLiteTensor through which a kernel looks at an operand.
    void addTemporaryTensor(const tflite::Quantization& quantization);
    // Frees the temporary data, and makes room for the next operator's scratch requests after the given number.
    void startOperator(std::int64_t earlierRequests);

    // The planner first lists all tensors and scratch requests, and then needs a table for those that it places.
    void listForPlanner(std::int64_t subgraphs, std::int64_t tensorsAndRequests);
    void plan(std::int64_t buffers);

private:
    void addTemporary(Bytes size, Bytes alignment);

    const Target& m_target;
    Bytes m_bottom = 0;
    Bytes m_unread = 0;  // The last bytes of the temporary data, if nothing reads them again. The tail may cover them.
    Bytes m_tail = 0;
    Bytes m_peak = 0;
};

}  // namespace stowage::micro
