# One program for each folder of C++ tests: tests/io/*.cpp become test_io.
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# The tests share one precompiled header, and so need the same options as test_support.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT)
nodekin_add_sources(test_support ${support_sources})
target_include_directories(test_support PUBLIC . ../src)
target_link_libraries(test_support PUBLIC nodekin GTest::gmock GTest::gtest rapidcheck fmt::fmt TBB::tbb)
target_compile_options(test_support PUBLIC -O1)
target_precompile_headers(test_support PRIVATE ${common_headers} <gmock/gmock.h> <gtest/gtest.h>)

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder})
  nodekin_add_sources(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_support)
  target_precompile_headers(test_${folder} REUSE_FROM test_support)
  add_test(NAME ${folder} COMMAND test_${folder} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
