# The core and search libraries. The Python package builds one pair for each instruction set.
find_package(Threads REQUIRED)
# Eigen is headers alone, and private to our sources. The suffixes are where the cmeel-eigen wheel puts it.
file(GLOB PINOCHLE_VENV_PACKAGES ${PROJECT_SOURCE_DIR}/.venv/lib/python3*/site-packages)
# Its source is only downloaded: its own CMake project would add targets and install rules to ours.
set(PINOCHLE_FETCH_Eigen3 SOURCE_SUBDIR Eigen/src)
pinochle_require(Eigen3 "5;3.4" eigen>=3.4 https://gitlab.com/libeigen/eigen.git 3.4.0
                 PATHS ${PINOCHLE_VENV_PACKAGES} PATH_SUFFIXES cmeel.prefix/share/eigen3/cmake)
set(PINOCHLE_EIGEN_HEADERS ${eigen3_SOURCE_DIR})
if(Eigen3_FOUND)
  set(PINOCHLE_EIGEN_HEADERS $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
endif()

# The headers that are not installed, for our own bindings, tests and benchmarks.
add_library(pinochle_private INTERFACE)
target_include_directories(pinochle_private INTERFACE ${PROJECT_SOURCE_DIR}/search/src)

# The registry's list of players. A static library would drop a file that only registered itself.
file(GLOB players CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/search/src/agents/players/*.cpp)
list(TRANSFORM players REPLACE ".*/(.*)\\.cpp$" "PINOCHLE_PLAYER(\\1)\n")
string(JOIN "" players ${players})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/players.inc CONTENT "${players}")

function(pinochle_warn target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${PINOCHLE_WERROR}>:-Werror>)
endfunction()

function(pinochle_add_libraries suffix level)
  foreach(part core search)
    set(target pinochle_${part}${suffix})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${part}/src/*.cpp)
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${part}/include>)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${part} POSITION_INDEPENDENT_CODE ON
                                               CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    pinochle_warn(${target})
    # Most of a file's time goes on standard headers, so CMAKE_UNITY_BUILD compiles each folder as one.
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  target_compile_features(pinochle_core${suffix} PUBLIC cxx_std_20)
  # Without fused multiply-adds, a search rounds alike, and so plays alike, on every instruction set.
  target_compile_options(pinochle_core${suffix} PUBLIC ${PINOCHLE_FLAGS_${level}} -ffp-contract=off)
  target_compile_options(pinochle_search${suffix} PRIVATE -fno-math-errno)
  # g++ 12 warns about the deliberately undefined vectors in its own AVX-512 header.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(pinochle_search${suffix} PRIVATE -Wno-maybe-uninitialized
                                                            $<$<STREQUAL:${level},avx512>:-Wno-uninitialized>)
  endif()
  target_link_libraries(pinochle_search${suffix} PUBLIC pinochle_core${suffix} Threads::Threads)
  target_include_directories(pinochle_search${suffix} PRIVATE ${PROJECT_SOURCE_DIR}/search/src ${PROJECT_BINARY_DIR}/generated)
  target_include_directories(pinochle_search${suffix} SYSTEM PRIVATE ${PINOCHLE_EIGEN_HEADERS})
endfunction()
