#include "tests/reference/snapshots.h"

#include "tests/reference/pickle_writer.h"

#include <algorithm>
#include <random>
#include <set>

namespace stowage::test {
namespace {

constexpr int sites = 400;
constexpr std::size_t allocationsInIteration = 5000;

struct Block {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    int site = 0;
};

// Simulates a caching allocator in which each segment holds one block at a time, of one of a few sizes.
class SnapshotWriter {
public:
    SnapshotWriter(std::ostream& out, const SnapshotShape& shape)
        : m_out(out), m_shape(shape), m_random(shape.seed), m_pickle(shape.protocol) {}

    SnapshotTruth write() {
        for (std::size_t count = 0; count < m_shape.forgotten; ++count) advance(count);
        m_truth = {m_live.size(), m_liveBytes, m_reservedBytes};
        m_recording = true;
        m_pickle.beginDict();
        m_pickle.text("device_traces");
        m_pickle.beginList();
        m_pickle.beginList();
        for (std::size_t count = 0; count < m_shape.allocations; ++count) advance(m_shape.forgotten + count);
        m_pickle.endList();
        m_pickle.endList();
        writeSegments();
        m_pickle.endDict();
        m_pickle.finish();
        m_out << m_pickle.bytes;
        return m_truth;
    }

private:
    // Blocks pile up in the first half of an iteration, and go in the second.
    void advance(std::size_t count) {
        allocate(static_cast<int>(m_random() % sites));
        const bool forward = count % allocationsInIteration < allocationsInIteration / 2;
        for (std::uint64_t frees = m_random() % 2 + (forward ? 0 : 1); frees > 0 && !m_live.empty(); --frees)
            release(m_live.size() - 1 - m_random() % std::min<std::size_t>(m_live.size(), 6));
        if (m_pickle.bytes.size() < 1 << 20) return;
        m_out << m_pickle.bytes;
        m_pickle.bytes.clear();
    }

    void allocate(int site) {
        const std::uint64_t size = std::uint64_t{4096} << static_cast<unsigned>(site % 12);
        std::set<std::uint64_t>& cached = m_cache[size];
        if (cached.empty()) {
            cached.insert(m_nextAddress);
            m_reservedBytes += static_cast<std::int64_t>(size);
            record("segment_alloc", {m_nextAddress, size, site});
            m_nextAddress += size + (m_random() % 2 << 21U);
        }
        const std::uint64_t address = cached.extract(cached.begin()).value();
        m_live.push_back({address, size, site});
        m_liveBytes += static_cast<std::int64_t>(size);
        record("alloc", m_live.back());
        m_truth = {m_truth.blocks + 1, std::max(m_truth.peakLive, m_liveBytes), m_reservedBytes};
    }

    void release(std::size_t index) {
        const Block block = m_live[index];
        m_live.erase(m_live.begin() + static_cast<std::ptrdiff_t>(index));
        m_cache[block.size].insert(block.address);
        m_liveBytes -= static_cast<std::int64_t>(block.size);
        record("free_requested", block);
        record("free_completed", block);
    }

    void record(const std::string& action, const Block& block) {
        if (!m_recording) return;
        if (++m_events % 1000 == 0) m_pickle.nextBatch();
        m_pickle.beginDict();
        m_pickle.field("action", action);
        m_pickle.field("addr", block.address);
        m_pickle.field("size", block.size);
        m_pickle.field("stream", 0);
        m_pickle.field("time_us", 1'700'000'000'000'000 + 7 * m_events);
        writeFrames(block.site);
        m_pickle.endDict();
    }

    // Like PyTorch, this writes a new list each time, but each frame only once.
    void writeFrames(int site) {
        m_pickle.text("frames");
        m_pickle.beginList();
        for (int depth = 0; depth < m_shape.framesInStack; ++depth) {
            const bool own = depth == m_shape.framesInStack / 2;
            const auto [frame, isNew] = m_frames.try_emplace(own ? -1 - site : depth + 100 * (site % 16));
            if (!isNew) {
                m_pickle.refer(frame->second);
                continue;
            }
            frame->second = m_pickle.beginDict();
            m_pickle.field("name", own ? "forward" : "call" + std::to_string(frame->first));
            m_pickle.field("filename", own ? "project/model.py" : "site-packages/torch/nn/module.py");
            m_pickle.field("line", own ? 10 + site : depth + 1);
            m_pickle.endDict();
        }
        m_pickle.endList();
    }

    void writeSegments() {
        m_pickle.text("segments");
        m_pickle.beginList();
        for (const Block& block : m_live) writeSegment(block, "active_allocated");
        for (const auto& [size, addresses] : m_cache) {
            for (const std::uint64_t address : addresses) writeSegment({address, size}, "inactive");
        }
        m_pickle.endList();
    }

    void writeSegment(const Block& block, const std::string& state) {
        m_pickle.beginDict();
        m_pickle.field("device", 0);
        m_pickle.field("address", block.address);
        m_pickle.field("total_size", block.size);
        m_pickle.text("blocks");
        m_pickle.beginList();
        m_pickle.beginDict();
        m_pickle.field("size", block.size);
        m_pickle.field("state", state);
        writeFrames(block.site);
        m_pickle.endDict();
        m_pickle.endList();
        m_pickle.endDict();
    }

    std::ostream& m_out;
    SnapshotShape m_shape;
    std::mt19937_64 m_random;
    PickleWriter m_pickle;
    std::map<int, std::uint32_t> m_frames;
    bool m_recording = false;
    std::uint64_t m_events = 0;

    std::vector<Block> m_live;
    std::map<std::uint64_t, std::set<std::uint64_t>> m_cache;
    std::uint64_t m_nextAddress = 0xFFFF'7F00'0000'0000;
    std::int64_t m_liveBytes = 0;
    std::int64_t m_reservedBytes = 0;
    SnapshotTruth m_truth;
};

}  // namespace

SnapshotTruth writeSnapshot(std::ostream& out, const SnapshotShape& shape) {
    return SnapshotWriter(out, shape).write();
}

}  // namespace stowage::test
