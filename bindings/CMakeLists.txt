# One extension module for each instruction set, so that the linker never mixes their inline functions.
set(PINOCHLE_PYTHON_LEVELS best CACHE STRING "Instruction sets to build modules for: all, best, or a list")
if(PINOCHLE_PYTHON_LEVELS STREQUAL "all")
  set(PINOCHLE_PYTHON_LEVELS ${PINOCHLE_ALL_LEVELS})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

Python_add_library(cpu MODULE WITH_SOABI src/cpu.cpp)
pinochle_warn(cpu)
install(TARGETS cpu DESTINATION pinochle_ai/_native)

# The glue is slow to compile and not hot, so all modules share one baseline build of it. It must keep no copy
# of an inline function of the engine's, or the linker would choose between the two. A test checks that.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/cpu.cpp$")
add_library(glue STATIC ${sources})
set_target_properties(glue PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(glue PRIVATE cxx_std_20)
target_compile_options(glue PRIVATE -O1 -ffp-contract=off)
target_include_directories(glue PRIVATE ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/search/include)
target_link_libraries(glue PRIVATE pybind11::module pinochle_private)
pinochle_warn(glue)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_custom_target(modules DEPENDS cpu)
foreach(wanted IN LISTS PINOCHLE_PYTHON_LEVELS)
  pinochle_resolve_level(level ${wanted})
  pinochle_add_libraries(_${level} ${level})
  Python_add_library(engine_${level} MODULE WITH_SOABI ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  set_target_properties(engine_${level} PROPERTIES OUTPUT_NAME engine LIBRARY_OUTPUT_DIRECTORY ${level})
  target_link_libraries(engine_${level} PRIVATE
                        "$<LINK_LIBRARY:WHOLE_ARCHIVE,pinochle_search_${level},pinochle_core_${level},glue>")
  set_target_properties(engine_${level} PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,pinochle_core_${level}")
  install(TARGETS engine_${level} DESTINATION pinochle_ai/_native/${level})
  add_dependencies(modules engine_${level})
endforeach()

# The C++ tests can then share this build, rather than compile the engine again.
pinochle_resolve_level(level best)
if(TARGET pinochle_search_${level})
  add_library(pinochle::core ALIAS pinochle_core_${level})
  add_library(pinochle::search ALIAS pinochle_search_${level})
endif()

# What a saved benchmark says of this build.
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(facts "commit=${commit}\ncompiler=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\n")
string(APPEND facts "flags=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}\n")
foreach(level IN LISTS PINOCHLE_ALL_LEVELS)
  string(JOIN " " flags ${PINOCHLE_FLAGS_${level}})
  string(APPEND facts "${level}=${flags}\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/build.txt "${facts}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/build.txt DESTINATION pinochle_ai/_native)
