set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
pinochle_require(benchmark 1.8 benchmark>=1.8 https://github.com/google/benchmark.git v1.9.4)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources})
target_include_directories(benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(benchmarks PRIVATE PINOCHLE_WEIGHTS="${PINOCHLE_WEIGHTS}")
target_link_libraries(benchmarks PRIVATE pinochle::search pinochle_private benchmark::benchmark_main)
pinochle_find_tools_runtime(benchmarks)
pinochle_warn(benchmarks)
set_target_properties(benchmarks PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# Runs each for a moment, but the slow one under classic rules, to show that it works. Times are not judged.
add_test(NAME benchmarks COMMAND benchmarks --benchmark_min_time=0.001s --benchmark_filter=-plain/classic)
set_tests_properties(benchmarks PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")
