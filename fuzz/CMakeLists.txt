# A project of its own, so that only the readers are compiled with the fuzzer's instrumentation.
cmake_minimum_required(VERSION 3.22)
project(nodekin_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LibArchive REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)

add_compile_options(-O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
                    -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../src/core/*.cpp ../src/graph/*.cpp ../src/io/*.cpp)
list(FILTER sources EXCLUDE REGEX "/io/writers/|/(version|generators|statistics|triangles|distances)\\.cpp$")
add_executable(fuzz_reader reader.cpp ${sources})
target_include_directories(fuzz_reader PRIVATE ../include ../src)
target_link_libraries(fuzz_reader PRIVATE TBB::tbb fmt::fmt ZLIB::ZLIB LibArchive::LibArchive
                      pugixml::pugixml utf8proc nlohmann_json::nlohmann_json)
