pinochle_require(Catch2 3 catch2>=3 https://github.com/catchorg/Catch2.git v3.8.1)

foreach(part core search)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*.cpp)
  add_executable(${part}_tests ${sources})
  target_include_directories(${part}_tests PRIVATE .)
  target_compile_definitions(${part}_tests PRIVATE PINOCHLE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                                   PINOCHLE_WEIGHTS="${PINOCHLE_WEIGHTS}")
  target_link_libraries(${part}_tests PRIVATE pinochle::${part} Catch2::Catch2WithMain)
  pinochle_find_tools_runtime(${part}_tests)
  # Tests take far longer to compile than to run.
  set_target_properties(${part}_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${part}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  pinochle_warn(${part}_tests)
  add_test(NAME ${part} COMMAND ${part}_tests)
endforeach()
target_link_libraries(search_tests PRIVATE pinochle_private)
target_include_directories(search_tests SYSTEM PRIVATE ${PINOCHLE_EIGEN_HEADERS})
