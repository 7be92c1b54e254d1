cmake_minimum_required(VERSION 3.22)
project(nodekin VERSION 0.3.0 LANGUAGES CXX)
include(GNUInstallDirs)
include(cmake/sources.cmake)

option(NODEKIN_TESTS "Build the tests" OFF)
option(NODEKIN_BENCH "Build the benchmarks' programs" OFF)
option(NODEKIN_PYTHON "Build the Python package" OFF)
option(NODEKIN_STATIC_ARCHIVE "Link Debian's static libarchive, for a wheel" OFF)
option(NODEKIN_UNITY "Compile each folder's files together, which makes a first build faster" OFF)
option(NODEKIN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# From GCC 13, a file at another optimisation level cannot use its target's precompiled header.
set(CMAKE_PCH_WARN_INVALID OFF)

find_program(CCACHE ccache)
if(CCACHE)
  # Without these two settings, ccache keeps nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# Parsing these takes longer than compiling most of our files, so each target precompiles them.
set(common_headers <algorithm> <array> <atomic> <bit> <charconv> <cmath> <cstdint> <cstring>
    <filesystem> <functional> <limits> <map> <memory> <mutex> <numeric> <optional> <ranges> <set>
    <span> <string> <string_view> <unordered_map> <utility> <variant> <vector> <fmt/format.h>
    <fmt/ranges.h>)

# Only explicit SIMD code fuses multiplies and adds, so that one formula rounds alike everywhere.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    -fno-math-errno -fno-semantic-interposition)
# After inlining, GCC reports faults that do not exist in std::string, std::vector and fmt. The
# sanitizers find the real ones.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-array-bounds;-Wno-free-nonheap-object>")
if(NODEKIN_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # A batch is large, so GCC should collect its garbage less often. The two warnings mistake a batch
  # for one file that includes headers; clang-tidy still warns of shadowing.
  add_compile_options(--param=ggc-min-heapsize=524288 -Wno-shadow -Wno-subobject-linkage)
endif()
# For code that does no heavy work. At plain -O1, sizing a Buffer would keep an empty loop.
set(light_optimisation -O1 -ffinite-loops)
if(NODEKIN_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  set(light_optimisation -Og)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# Each package, and what Debian calls it.
foreach(need TBB:libtbb-dev hwy:libhwy-dev fmt:libfmt-dev ZLIB:zlib1g-dev LibArchive:libarchive-dev
        Iconv:libc6-dev pugixml:libpugixml-dev nlohmann_json:nlohmann-json3-dev CLI11:libcli11-dev)
  string(REPLACE ":" ";" need ${need})
  list(POP_FRONT need package)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    string(APPEND missing " ${need}")
  endif()
endforeach()
# Debian's utf8proc has no package file for CMake.
find_library(UTF8PROC_LIBRARY utf8proc)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h)
if(NOT UTF8PROC_LIBRARY OR NOT UTF8PROC_INCLUDE_DIR)
  string(APPEND missing " libutf8proc-dev")
endif()
# OpenBLAS is not linked, but loaded by this name at first use. A wheel names its own copy.
find_library(OPENBLAS_LIBRARY NAMES libopenblas.so.0 libopenblas.0.dylib)
if(NOT OPENBLAS_LIBRARY)
  string(APPEND missing " libopenblas0-pthread")
elseif(NOT NODEKIN_OPENBLAS)
  cmake_path(GET OPENBLAS_LIBRARY FILENAME NODEKIN_OPENBLAS)
endif()
if(missing)
  message(FATAL_ERROR "Libraries are missing. On Debian or Ubuntu:\n  sudo apt-get install${missing}\n"
                      "Elsewhere, or without root, build in the environment of:\n"
                      "  conda env create -f environment.yml")
endif()

if(NODEKIN_STATIC_ARCHIVE)
  # The shared libarchive needs libxml2, and that needs 33 MB of ICU.
  find_library(static_archive libarchive.a REQUIRED)
  set_target_properties(LibArchive::LibArchive PROPERTIES IMPORTED_LOCATION ${static_archive}
                        INTERFACE_LINK_LIBRARIES "nettle;lzma;zstd;bz2;z")
endif()

add_library(nodekin STATIC)
set_source_files_properties(src/kernels/dense/openblas.cpp PROPERTIES
                            COMPILE_DEFINITIONS NODEKIN_OPENBLAS="${NODEKIN_OPENBLAS}")
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB request_sources src/api/*.cpp src/catalog/*.cpp)
list(REMOVE_ITEM library_sources ${request_sources})
nodekin_add_sources(nodekin ${library_sources})
nodekin_add_sources(nodekin ${request_sources} OPTIONS ${light_optimisation})
add_library(nodekin::nodekin ALIAS nodekin)
target_compile_features(nodekin PUBLIC cxx_std_20)
target_include_directories(nodekin PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           PRIVATE src ${UTF8PROC_INCLUDE_DIR})
# A project that links the installed library has no need of the header-only ones.
target_link_libraries(nodekin PRIVATE TBB::tbb hwy::hwy fmt::fmt
                      ZLIB::ZLIB LibArchive::LibArchive Iconv::Iconv pugixml::pugixml ${CMAKE_DL_LIBS}
                      ${UTF8PROC_LIBRARY} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_precompile_headers(nodekin PRIVATE ${common_headers})
# Each SIMD level costs build time. SSE4, AVX2 and AVX-512 cover x86.
target_compile_definitions(nodekin PRIVATE NODEKIN_VERSION="${PROJECT_VERSION}"
                           "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL)")

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(nodekin_program)
nodekin_add_sources(nodekin_program ${program_sources})
set_target_properties(nodekin_program PROPERTIES OUTPUT_NAME nodekin)
target_link_libraries(nodekin_program PRIVATE nodekin CLI11::CLI11 fmt::fmt TBB::tbb)
# The front end does no heavy work, and compiles much faster so.
target_compile_options(nodekin_program PRIVATE -O1)
target_precompile_headers(nodekin_program PRIVATE ${common_headers})
install(TARGETS nodekin_program)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nodekin)
write_basic_package_version_file(nodekinConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS nodekin EXPORT nodekinTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/nodekin TYPE INCLUDE)
install(EXPORT nodekinTargets NAMESPACE nodekin:: DESTINATION ${package_folder})
install(FILES cmake/nodekinConfig.cmake ${PROJECT_BINARY_DIR}/nodekinConfigVersion.cmake
        DESTINATION ${package_folder})

if(NODEKIN_PYTHON)
  add_subdirectory(python)
endif()

if(NODEKIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(NODEKIN_BENCH)
  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
  foreach(source IN LISTS bench_sources)
    cmake_path(GET source STEM name)
    add_executable(bench_${name} ${source})
    target_include_directories(bench_${name} PRIVATE src)
    target_link_libraries(bench_${name} PRIVATE nodekin fmt::fmt)
  endforeach()
  # The program, with its parallel loop and its clock replaced. The linker takes mangled names.
  set(now _ZNSt6chrono3_V212steady_clock3nowEv)
  set(loop _ZN7nodekin12parallel_forERKNS_7ContextEmmRKSt8functionIFvNS_5ChunkEEESt17basic_string_viewIcSt11char_traitsIcEE)
  add_executable(bench_simulated bench/simulated/threads.cpp $<TARGET_OBJECTS:nodekin_program>)
  target_include_directories(bench_simulated PRIVATE src)
  target_compile_definitions(bench_simulated PRIVATE NOW="${now}" PARALLEL_FOR="${loop}")
  target_link_options(bench_simulated PRIVATE LINKER:--wrap=${now},--wrap=${loop})
  target_link_libraries(bench_simulated PRIVATE nodekin fmt::fmt TBB::tbb)
endif()
