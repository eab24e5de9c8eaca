# One program a reader. Each learns from its own name which inputs are its business.
add_library(fuzz_harness OBJECT reader_fuzz.cpp)
target_link_libraries(fuzz_harness PUBLIC stowage_io)
add_custom_target(fuzzers)
foreach(reader IN ITEMS
        tflite target array onnx executorch xla snapshot page profiler document plan buddy requests lesson csv encoding)
    add_executable(fuzz_${reader} $<TARGET_OBJECTS:fuzz_harness>)
    target_link_libraries(fuzz_${reader} PRIVATE stowage_io)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${reader})
endforeach()
