// An offset cannot be overwritten where it is, since a FlatBuffer omits a field that is 0 and may share a table. So
// each new place gets a table at the end of the FlatBuffer, and the tensors that move are pointed to those.
#include "core/io/executorch/patch.h"

#include "core/io/reader.h"

#include <executorch_generated.h>

namespace stowage::executorch {
namespace {

template <class Number>
void overwriteNumber(std::string& bytes, std::size_t position, Number number) {
    number = flatbuffers::EndianScalar(number);
    std::memcpy(bytes.data() + position, &number, sizeof number);
}

void repointTensors(std::string& bytes, const Method& method, const NewLayout& layout) {
    flatbuffers::FlatBufferBuilder builder;
    std::map<Place, flatbuffers::uoffset_t> tables;  // The builder counts positions from its end.
    std::vector<std::pair<std::size_t, flatbuffers::uoffset_t>> references;
    for (const StoredId id : method.tensors.ids()) {
        const StoredTensor& tensor = method.tensors[id];
        if (!tensor.place || tensor.place->offset == layout.offsets[id]) continue;
        const Place place{tensor.place->arena, layout.offsets[id]};
        const auto [table, isNew] = tables.try_emplace(place);
        if (isNew)
            table->second = schema::CreateAllocation(builder, static_cast<std::uint32_t>(place.arena + 1),
                                                     static_cast<std::uint32_t>(place.offset),
                                                     static_cast<std::uint32_t>(place.offset >> 32))
                                .o;
        references.emplace_back(tensor.placeReference, table->second);
    }
    if (references.empty()) return;
    const auto end = static_cast<std::size_t>(alignUp(std::ssize(bytes) + builder.GetSize(), sizeof(std::uint64_t)));
    if (end >= FLATBUFFERS_MAX_BUFFER_SIZE) reject("the program would pass the FlatBuffer's limit of 2 GiB");
    bytes.resize(end - builder.GetSize());
    bytes.append(reinterpret_cast<const char*>(builder.GetCurrentBufferPointer()), builder.GetSize());
    for (const auto& [position, table] : references)
        overwriteNumber(bytes, position, static_cast<flatbuffers::uoffset_t>(end - table - position));
}

// The file does not state how its segments are aligned, so they keep the highest alignment that they all have.
std::uint64_t newSegmentsStart(const Program& program, std::size_t programSize) {
    constexpr std::uint64_t largestPage = 65536;
    const std::uint64_t start = program.header->segmentsStart;
    const std::uint64_t bits = start | program.segmentOffsetBits | largestPage;
    const auto alignment = static_cast<Bytes>(bits & (0 - bits));
    return std::max<std::uint64_t>(start, alignUp(static_cast<Bytes>(programSize), alignment));
}

}  // namespace

PatchedProgram withLayout(std::string_view bytes, const Program& program, const Method& method,
                          const NewLayout& layout) {
    const std::size_t programSize = program.header ? program.header->programSize : bytes.size();
    PatchedProgram patched{std::string(bytes.substr(0, programSize)), programSize};
    for (std::size_t arena = 0; arena < layout.arenaSizes.size(); ++arena)
        overwriteNumber(patched.head, method.arenaSizesPosition + arena * sizeof(Bytes), layout.arenaSizes[arena]);
    repointTensors(patched.head, method, layout);
    if (!program.header) return patched;

    overwriteNumber(patched.head, ExtendedHeader::programSizePosition, std::uint64_t{patched.head.size()});
    if (program.header->segmentsStart == 0) return patched;
    if (program.lacksSegments || program.header->segmentsStart > bytes.size())
        reject("the program is cut off in its weights");
    const std::uint64_t start = newSegmentsStart(program, patched.head.size());
    overwriteNumber(patched.head, ExtendedHeader::segmentsStartPosition, start);
    patched.head.resize(start);
    patched.restStart = program.header->segmentsStart;
    return patched;
}

}  // namespace stowage::executorch
