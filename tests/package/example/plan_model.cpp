#include <stowage/stowage.h>

#include <iostream>

int main(int argc, char** argv) try {
    const auto plan = stowage::MemoryPlan::ofFile(argc > 1 ? argv[1] : "model.tflite");
    std::cout << "arena: " << plan.total() << " bytes\n";
    for (const auto& tensor : plan.tensors()) std::cout << tensor.name << " at " << tensor.offset << '\n';
} catch (const stowage::PlanError& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
