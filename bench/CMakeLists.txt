set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
pinochle_require(benchmark 1.7 benchmark https://github.com/google/benchmark.git v1.9.4)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
target_include_directories(benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(benchmarks PRIVATE pinochle::search benchmark::benchmark_main)
pinochle_warn(benchmarks)
