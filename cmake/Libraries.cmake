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

# A new compiler's new warning must stop no one from building.
set(PINOCHLE_TESTED_COMPILERS "GNU 12" "Clang 14")
string(REGEX MATCH "^[0-9]+" major ${CMAKE_CXX_COMPILER_VERSION})
if(PINOCHLE_WERROR AND "${CMAKE_CXX_COMPILER_ID} ${major}" IN_LIST PINOCHLE_TESTED_COMPILERS)
  set(PINOCHLE_STRICTNESS -Werror)
endif()

function(pinochle_warn target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow ${PINOCHLE_STRICTNESS})
endfunction()

# Most of a file's time goes on standard headers, so CMAKE_UNITY_BUILD compiles each of these lists of folders
# as one unit. Those that only arrange the work of others get less of the optimiser's time.
set(PINOCHLE_UNITS_core game text)
set(PINOCHLE_UNITS_search "common,solver,rollouts,belief" networks fast agents "analysis,training,arena")
set(PINOCHLE_EFFORT_text -O1)
set(PINOCHLE_EFFORT_analysis -O2)

function(pinochle_add_libraries suffix level)
  # Without fused multiply-adds, a search rounds alike, and so plays alike, on every instruction set.
  set(shared_flags ${PINOCHLE_FLAGS_${level}} -ffp-contract=off)
  set(includes ${PROJECT_SOURCE_DIR}/core/include)
  foreach(part core search)
    set(library pinochle_${part}${suffix})
    add_library(${library} STATIC)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${part}/include>)
    set_target_properties(${library} PROPERTIES EXPORT_NAME ${part})
    foreach(unit IN LISTS PINOCHLE_UNITS_${part})
      string(REPLACE "," ";" folders ${unit})
      list(GET folders 0 name)
      list(TRANSFORM folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/${part}/src/\\0/*.cpp")
      file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
      set(target pinochle_${name}${suffix})
      add_library(${target} OBJECT ${sources})
      target_sources(${library} PRIVATE $<TARGET_OBJECTS:${target}>)
      set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_BATCH_SIZE 0
                                                 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
      target_compile_features(${target} PRIVATE cxx_std_20)
      target_include_directories(${target} PRIVATE ${includes})
      target_include_directories(${target} SYSTEM PRIVATE ${PINOCHLE_EIGEN_HEADERS})
      pinochle_warn(${target})
      set_property(GLOBAL APPEND PROPERTY PINOCHLE_OBJECTS ${target})
      target_compile_options(${target} PRIVATE ${shared_flags} -fno-math-errno $<$<CONFIG:Release>:${PINOCHLE_EFFORT_${name}}>)
      if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # g++ 12 warns about the deliberately undefined vectors in its own AVX-512 header.
        target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized $<$<STREQUAL:${level},avx512>:-Wno-uninitialized>)
        # It also builds each vector constant in three instructions where one load would do.
        if(name STREQUAL "fast" AND level MATCHES "^avx")
          target_compile_options(${target} PRIVATE -mtune-ctrl=^inter_unit_moves_to_vec)
        endif()
      endif()
    endforeach()
    list(APPEND includes ${PROJECT_SOURCE_DIR}/search/include ${PROJECT_SOURCE_DIR}/search/src ${PROJECT_BINARY_DIR}/generated)
  endforeach()
  target_compile_features(pinochle_core${suffix} INTERFACE cxx_std_20)
  target_compile_options(pinochle_core${suffix} INTERFACE ${shared_flags})
  target_link_libraries(pinochle_search${suffix} INTERFACE pinochle_core${suffix} Threads::Threads)
endfunction()
