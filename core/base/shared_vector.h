#pragma once

#include "core/base/ids.h"

#include <algorithm>
#include <memory>

namespace stowage {

// A vector whose copies share storage, in chunks that are cloned when first changed. A worker can therefore be given a
// snapshot of a million tensors in microseconds, and the edit that follows clones a few hundred of them.
template <Id I, class T>
class SharedVector {
public:
    struct Iterator {
        const SharedVector* vector;
        std::size_t index;
        const T& operator*() const { return (*vector)[static_cast<I>(index)]; }
        void operator++() { ++index; }
        bool operator==(const Iterator&) const = default;
    };

    SharedVector() = default;
    SharedVector(std::initializer_list<T> values) {
        for (const T& value : values) append(value);
    }

    std::size_t size() const { return empty() ? 0 : (m_chunks.size() - 1) * chunkSize + m_chunks.back()->size(); }
    bool empty() const { return m_chunks.empty(); }
    IdRange<I> ids() const { return IdRange<I>(size()); }
    Iterator begin() const { return {this, 0}; }
    Iterator end() const { return {this, size()}; }

    const T& operator[](I id) const { return (*m_chunks[indexOf(id) / chunkSize])[indexOf(id) % chunkSize]; }

    template <class Predicate>
    bool any(Predicate holds) const {
        return std::ranges::any_of(m_chunks, [&](const auto& chunk) { return std::ranges::any_of(*chunk, holds); });
    }

    // The reference must not be kept across a copy of the vector.
    T& edit(I id) { return unshare(m_chunks[indexOf(id) / chunkSize])[indexOf(id) % chunkSize]; }

    I append(T value) {
        const auto id = static_cast<I>(size());
        if (indexOf(id) % chunkSize == 0) {
            m_chunks.push_back(std::make_shared<Chunk>());
            m_chunks.back()->reserve(chunkSize);
        }
        unshare(m_chunks.back()).push_back(std::move(value));
        return id;
    }

    void truncate(std::size_t count) {
        if (count == size()) return;
        m_chunks.resize((count + chunkSize - 1) / chunkSize);
        if (count % chunkSize != 0) unshare(m_chunks.back()).resize(count % chunkSize);
    }

    bool operator==(const SharedVector& other) const {
        return std::ranges::equal(m_chunks, other.m_chunks, [](auto& a, auto& b) { return a == b || *a == *b; });
    }

private:
    using Chunk = std::vector<T>;
    static constexpr std::size_t chunkSize = 256;

    static Chunk& unshare(std::shared_ptr<Chunk>& chunk) {
        // use_count() alone is a relaxed read. Dropping a temporary owner also orders us after other threads' reads.
        const bool shared = std::shared_ptr<Chunk>(chunk).use_count() > 2;
        if (shared) chunk = std::make_shared<Chunk>(*chunk);
        return *chunk;
    }

    std::vector<std::shared_ptr<Chunk>> m_chunks;
};

}  // namespace stowage
