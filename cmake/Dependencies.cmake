# Finds a library: an installed copy, else conda-forge's, else the pinned upstream source.
# Further arguments go to find_package, and PINOCHLE_FETCH_<package> to FetchContent_Declare.
include(FetchContent)
# Our own presets share one folder. Another project's build leaves our sources alone.
set(tools_dir ${PROJECT_BINARY_DIR}/tools)
if(PROJECT_IS_TOP_LEVEL)
  set(tools_dir ${PROJECT_SOURCE_DIR}/build/tools)
endif()
set(PINOCHLE_TOOLS_DIR ${tools_dir} CACHE PATH "Where conda-forge packages are installed")

macro(pinochle_require package version conda_spec repository tag)
  find_package(${package} ${version} CONFIG QUIET ${ARGN} PATHS ${PINOCHLE_TOOLS_DIR})
  find_program(PINOCHLE_CONDA NAMES micromamba mamba conda)
  if(NOT ${package}_FOUND AND PINOCHLE_CONDA)
    set(verb create)
    if(EXISTS ${PINOCHLE_TOOLS_DIR}/conda-meta)
      set(verb install)
    endif()
    message(STATUS "Installing ${conda_spec} from conda-forge")
    execute_process(COMMAND ${PINOCHLE_CONDA} ${verb} --yes --quiet --prefix ${PINOCHLE_TOOLS_DIR}
                            --override-channels --channel conda-forge "${conda_spec}")
    find_package(${package} ${version} CONFIG QUIET PATHS ${PINOCHLE_TOOLS_DIR})
  endif()
  if(NOT ${package}_FOUND)
    message(STATUS "Building ${package} ${tag} from source")
    FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM
                         ${PINOCHLE_FETCH_${package}})
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

# conda-forge's libraries need the newer C++ runtime that comes with them.
function(pinochle_find_tools_runtime target)
  target_link_directories(${target} PRIVATE ${PINOCHLE_TOOLS_DIR}/lib)
endfunction()
