#pragma once

#include "core/io/import.h"

// An ExecuTorch program without its weights, checked and with every index resolved.
namespace stowage::executorch {

// A tensor's position among the tensors of its method, which are in the order of the method's values.
enum class StoredId : std::uint32_t {};

struct Place {
    std::size_t arena = 0;  // A position in Method::arenas. The file's own ids are one higher.
    Bytes offset = 0;

    auto operator<=>(const Place&) const = default;
};

struct StoredTensor {
    std::size_t value = 0;  // The tensor's position among all values.
    std::string name;       // Only weights and state have names, and only if the exporter was asked for them.
    TensorShape shape;      // A bounded shape has its upper bound here.
    std::string_view dtype;
    Bytes size = 0;
    bool hasData = false;
    bool isUnbounded = false;
    std::optional<Place> place;
    std::size_t placeReference = 0;  // Where in the file the reference to the place's table is.

    bool isPlanned() const { return place && size > 0; }
};

struct Instruction {
    enum class Kind : std::uint8_t { Kernel, Delegate, Move, Jump, Free };

    Kind kind{};
    std::string type;                 // The name of the kernel, such as "aten::relu", or of the delegate's backend.
    std::vector<StoredId> arguments;  // Lists are expanded. A result is here too if the kernel runs in place.
    std::vector<StoredId> results;    // A delegate may have further results among its arguments.
    Step destination = 0;             // Only a jump has one.
    std::vector<Frame> stack;         // The innermost call comes first.

    // PyTorch marks such a kernel by its name, as in "aten::index_put_".
    bool runsInPlace() const { return kind == Kind::Kernel && type.ends_with('_'); }
};

struct StoredArena {
    Bytes size = 0;
    std::string device;  // This is empty for the CPU.
};

struct Method {
    std::string name;
    std::vector<StoredArena> arenas;
    std::size_t arenaSizesPosition = 0;  // Where in the file the size of the first arena is.
    IdVector<StoredId, StoredTensor> tensors;
    std::vector<StoredId> inputs;
    std::vector<StoredId> outputs;
    std::optional<std::size_t> firstInputValue;  // Inputs that are no tensors count too.
    std::vector<Instruction> instructions;

    bool has(Instruction::Kind kind) const;
};

// The fields of the extended header, which a file has if its weights follow the FlatBuffer in segments.
struct ExtendedHeader {
    static constexpr std::size_t programSizePosition = 16;
    static constexpr std::size_t segmentsStartPosition = 24;

    std::uint64_t programSize = 0;
    std::uint64_t segmentsStart = 0;  // This is 0 if there are no segments.
};

struct Program {
    std::optional<ExtendedHeader> header;
    std::vector<Method> methods;
    std::uint64_t segmentOffsetBits = 0;  // The offsets of all segments, joined by bitwise or.
    bool lacksSegments = false;           // The file ends before its last segment does.
};

// Looks only at the FlatBuffer's tables, so the size of the weights does not matter. Throws ReadError.
Program readProgram(std::string_view bytes, const ReadContext& context);

}  // namespace stowage::executorch
