#pragma once

#include "core/model/document.h"

// These functions generate seeded problems of any size.
namespace stowage::test {

// Short lifetimes with a few long skip connections: two tensors start at each step, 2% live for 50 to 2,000 steps
// and the rest for about five, and sizes are log-uniform from 64 B to 4 MiB.
Document inferenceProblem(std::size_t count, std::uint64_t seed = 1);

// A third of the tensors are kept from the forward to the backward pass, so very many are live at once.
Document trainingProblem(std::size_t count, std::uint64_t seed = 1);

// A transformer that decodes one token with a key-value cache, as exporters write it: every reshape has a chain of
// small operators that compute its shape, so there are very many orders. A layer has about 60 operators.
Document decoderGraph(std::size_t layers);

// The problem is a rectangle of this height, cut into tiles and shuffled, so its optimum is known.
inline constexpr Bytes tilingHeight = Bytes{1} << 30;
Document tilingProblem(std::size_t count, std::uint64_t seed = 1);

// Takes a random part of each size away, up to the given share. That can only make a problem easier.
Document shaved(Document document, double mostShare, std::uint64_t seed = 1);

// A tiling whose boxes are up to 3% smaller, and half of them a step shorter. It fits the tiling's height.
Document wornProblem(std::size_t count, std::uint64_t seed = 1);

}  // namespace stowage::test
