#include "tests/reference/generators.h"

#include <array>
#include <cmath>
#include <random>

namespace stowage::test {
namespace {

class Distributions {
public:
    explicit Distributions(std::uint64_t seed) : m_engine(seed) {}

    Step between(Step least, Step most) { return std::uniform_int_distribution<Step>(least, most)(m_engine); }
    bool chance(double probability) { return std::bernoulli_distribution(probability)(m_engine); }
    Step shortLength(double rate) { return 2 + static_cast<Step>(std::exponential_distribution(rate)(m_engine)); }
    Bytes size() { return 64 * static_cast<Bytes>(std::exp2(std::uniform_real_distribution(0.0, 16.0)(m_engine))); }

private:
    std::mt19937_64 m_engine;
};

void add(Document& document, Bytes size, Step first, Step end) {
    document.tensors.append(
        {.name = fmt::format("t{}", document.tensors.size()), .size = size, .first = first, .last = end - 1});
}

}  // namespace

Document inferenceProblem(std::size_t count, std::uint64_t seed) {
    Distributions random(seed);
    Document document{.name = "inference"};
    const Step steps = std::max<Step>(4, static_cast<Step>(count / 2));
    while (document.tensors.size() < count) {
        const Step first = random.between(0, steps - 1);
        const Step length = random.chance(0.02) ? random.between(50, 2000) : random.shortLength(0.3);
        add(document, random.size(), first, std::min(steps, first + length));
    }
    return document;
}

Document trainingProblem(std::size_t count, std::uint64_t seed) {
    Distributions random(seed);
    Document document{.name = "training"};
    const Step steps = std::max<Step>(8, static_cast<Step>(count / 2));
    std::array<Bytes, 48> sizes{};
    for (Bytes& size : sizes) size = random.size();
    while (document.tensors.size() < count) {
        const bool kept = random.chance(1.0 / 3);
        const Step first = random.between(0, (kept ? steps / 2 : steps) - 1);
        const Step end = kept ? steps - first + random.between(0, 40) : first + random.shortLength(0.2);
        add(document, sizes[random.between(0, std::ssize(sizes) - 1)], first, std::min(steps, end));
    }
    return document;
}

Document tilingProblem(std::size_t count, std::uint64_t seed) {
    struct Tile {
        Step first;
        Step end;
        Bytes size;
    };
    constexpr Bytes unit = 64;
    Distributions random(seed);
    std::vector<Tile> tiles{{0, 4 * static_cast<Step>(count), tilingHeight / unit}};
    const auto any = [&] { return random.between(0, std::ssize(tiles) - 1); };
    const auto areaOf = [&](Step index) { return (tiles[index].end - tiles[index].first) * tiles[index].size; };
    while (tiles.size() < count) {
        // The largest of three random tiles is cut in two, in time or in size.
        Tile& tile = tiles[std::ranges::max({any(), any(), any()}, {}, areaOf)];
        Tile rest = tile;
        if (random.chance(0.6) && tile.end - tile.first > 1) {
            tile.end = random.between(tile.first + 1, tile.end - 1);
            rest.first = tile.end;
        } else if (tile.size > 1) {
            tile.size = random.between(1, tile.size - 1);
            rest.size -= tile.size;
        } else {
            continue;
        }
        tiles.push_back(rest);
    }
    Document document{.name = "tiling"};
    for (; !tiles.empty(); tiles.pop_back()) {
        std::swap(tiles[any()], tiles.back());
        add(document, unit * tiles.back().size, tiles.back().first, tiles.back().end);
    }
    return document;
}

Document shaved(Document document, double mostShare, std::uint64_t seed) {
    Distributions random(seed);
    for (const TensorId id : document.tensors.ids()) {
        Bytes& size = *document.tensors.edit(id).size;
        size -= random.between(0, static_cast<Bytes>(mostShare * static_cast<double>(size)));
    }
    return document;
}

Document wornProblem(std::size_t count, std::uint64_t seed) {
    Distributions random(seed);
    Document document = shaved(tilingProblem(count, seed), 0.03, seed);
    for (const TensorId id : document.tensors.ids()) {
        Tensor& tensor = document.tensors.edit(id);
        if (*tensor.last - *tensor.first >= 2 && random.chance(0.5)) ++*tensor.first;
    }
    return document;
}

}  // namespace stowage::test
