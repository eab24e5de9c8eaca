#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace stowage::test {

// Writes plain data as Python's pickler does: containers and text are memoised, and repeated text is referred to.
class PickleWriter {
public:
    explicit PickleWriter(int protocol = 4);

    std::string bytes;

    void integer(std::uint64_t value);
    void text(const std::string& value);
    void field(const std::string& key, std::uint64_t value);
    void field(const std::string& key, const std::string& value);

    // Both return the container's index in the memo. Its items follow, and then the matching end.
    std::uint32_t beginDict();
    std::uint32_t beginList();
    void endDict() { bytes += 'u'; }
    void endList() { bytes += 'e'; }

    // Python adds the items of a long list in batches.
    void nextBatch() { bytes += "e("; }

    // Writes a reference to an object that is in the memo.
    void refer(std::uint32_t memoIndex);
    void finish() { bytes += '.'; }

private:
    std::uint32_t memoise();
    void littleEndian(std::uint64_t value, int width);

    int m_protocol;
    std::uint32_t m_memoSize = 0;
    std::map<std::string, std::uint32_t> m_texts;
};

}  // namespace stowage::test
