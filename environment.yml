# Everything that the Makefile needs, without root:
#   conda env create -f environment.yml && conda activate nodekin && make demo
name: nodekin
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.22
  - make
  - ninja
  - cli11
  - fmt
  - libarchive
  - libhwy
  - libopenblas
  - libutf8proc
  - nlohmann_json
  - pugixml
  - tbb-devel
  - zlib
  # Tests
  - gmock
  - gtest
  - rapidcheck
  - python=3.12
  # Lint
  - clang-tools=19
