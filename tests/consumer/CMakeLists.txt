# Another project that uses the library: installed, or with PINOCHLE_SOURCE as a subdirectory.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(PINOCHLE_SOURCE)
  add_subdirectory(${PINOCHLE_SOURCE} pinochle)
else()
  find_package(pinochle 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE pinochle::core pinochle::search)
target_compile_definitions(consumer PRIVATE WEIGHTS="${PINOCHLE_WEIGHTS}")
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Werror)
