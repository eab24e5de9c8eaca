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

class DecoderBuilder {
public:
    Document build(std::size_t layers) {
        const TensorId mask = input(scoreBytes / 16);
        TensorId hidden = input(hiddenBytes);
        for (std::size_t layer = 0; layer < layers; ++layer) hidden = feedForward(attention(hidden, mask));
        m_document.tensors.edit(hidden).role = Role::Output;
        return std::move(m_document);
    }

private:
    static constexpr Bytes hiddenBytes = 4096;
    static constexpr Bytes cacheBytes = 256 * hiddenBytes;
    static constexpr Bytes scoreBytes = 16384;

    TensorId tensor(Bytes size, std::optional<Role> role = {}) {
        return m_document.tensors.append(
            {.name = fmt::format("t{}", m_document.tensors.size()), .size = size, .role = role});
    }

    TensorId input(Bytes size) { return tensor(size, Role::Input); }

    TensorId apply(Bytes size, std::vector<TensorId> inputs, Op op = {.fusion = FusionKind::Complex}) {
        const TensorId result = tensor(size);
        op.name = fmt::format("op{}", m_document.ops.size());
        op.inputs = std::move(inputs);
        op.outputs = {result};
        m_document.ops.append(std::move(op));
        return result;
    }

    TensorId elementWise(const std::vector<TensorId>& inputs) {
        const Bytes size = *m_document.tensors[inputs.front()].size;
        return apply(size, inputs, {.inPlace = InPlace::Allowed, .fusion = FusionKind::Simple});
    }

    TensorId reshape(TensorId data) {
        const auto dimension = [&] { return apply(8, {apply(8, {apply(24, {data})})}, {.view = true}); };
        const TensorId shape = apply(32, {dimension(), dimension()});
        return apply(*m_document.tensors[data].size, {data, shape}, {.view = true});
    }

    TensorId attention(TensorId hidden, TensorId mask) {
        const TensorId normalised = apply(hiddenBytes, {hidden});
        const auto project = [&] { return apply(hiddenBytes, {reshape(apply(hiddenBytes, {normalised}))}); };
        const auto extendCache = [&] {
            const TensorId cache = apply(cacheBytes, {input(cacheBytes - hiddenBytes), project()});
            m_document.tensors.edit(cache).role = Role::Output;
            return cache;
        };
        const TensorId query = elementWise({project()});
        const TensorId keys = extendCache();
        const TensorId values = extendCache();
        const TensorId scores = apply(scoreBytes, {query, elementWise({apply(cacheBytes, {keys})})});
        const TensorId context = apply(hiddenBytes, {apply(scoreBytes, {elementWise({scores, mask})}), values});
        return elementWise({apply(hiddenBytes, {reshape(apply(hiddenBytes, {context}))}), hidden});
    }

    TensorId feedForward(TensorId hidden) {
        const TensorId normalised = apply(hiddenBytes, {hidden});
        const TensorId gate = elementWise({apply(4 * hiddenBytes, {normalised})});
        const TensorId gated = elementWise({gate, apply(4 * hiddenBytes, {normalised})});
        return elementWise({apply(hiddenBytes, {gated}), hidden});
    }

    Document m_document{.name = "decoder"};
};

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

Document decoderGraph(std::size_t layers) {
    return DecoderBuilder().build(layers);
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
