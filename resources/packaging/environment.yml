# The tools and libraries that ./dev takes from conda-forge when it cannot use apt.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Compilers and build tools
  - gxx
  - clangxx=22
  - compiler-rt=22
  - cmake>=3.25
  - ninja
  - ccache
  - mold
  # The core and the command
  - fmt>=12
  - cpp-expected
  - nlohmann_json
  - flatbuffers
  - utfcpp
  - icu
  - isa-l
  - xxhash
  - cli11
  # The window
  - qt6-main
  - libgl-devel
  - fonts-conda-forge
  # The tests and benchmarks. The onnx package holds the test models of every operator.
  - zlib
  - rapidcheck
  - benchmark
  - time
  - jsonschema
  - onnx
  # The linters. Clang is held at the version that apt installs, since each version formats and warns differently.
  - clang-format=22
  - clang-tools=22
  - shellcheck
