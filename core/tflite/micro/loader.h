#pragma once

#include "core/tflite/micro/kernel_call.h"

namespace stowage::micro {

// A model as it would be loaded.
struct ModelToLoad {
    const tflite::Program& program;
    IdVector<TensorId, TensorShape> shapes;
    std::vector<std::size_t> order;  // The positions in the file of the main graph's operators, as they are to run.
    std::string namePrefix;
};

// Follows MicroInterpreter::AllocateTensors() for one model after another, all with one allocator.
class Loader {
public:
    explicit Loader(const Target& target);

    // Returns the tensors to which a kernel gives a shape of its own, in place of the stored one.
    std::set<TensorId> load(ModelToLoad model);
    RuntimeNeeds finish();

private:
    const Target& m_target;
    LoadingArena m_arena;
    RuntimeNeeds m_needs;
};

}  // namespace stowage::micro
