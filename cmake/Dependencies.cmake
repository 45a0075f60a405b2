# Finds a library: an installed copy, else conda-forge's if that was asked for, else the pinned upstream source.
# Further arguments go to find_package, and PINOCHLE_FETCH_<package> to FetchContent_Declare.
include(FetchContent)
# Our own presets share one folder. Another project's build leaves our sources alone.
set(tools_dir ${PROJECT_BINARY_DIR}/tools)
if(PROJECT_IS_TOP_LEVEL)
  set(tools_dir ${PROJECT_SOURCE_DIR}/build/tools)
endif()
set(PINOCHLE_TOOLS_DIR ${tools_dir} CACHE PATH "Where conda-forge packages are installed")
option(PINOCHLE_USE_CONDA "Install missing libraries from conda-forge, with micromamba, mamba or conda" OFF)

# Each of `versions` is tried, as a package refuses another major version than its own, and Eigen 3.4.0 any range.
macro(pinochle_find package versions)
  foreach(version ${versions})
    if(NOT ${package}_FOUND)
      find_package(${package} ${version} CONFIG QUIET ${ARGN} PATHS ${PINOCHLE_TOOLS_DIR})
    endif()
  endforeach()
endmacro()

macro(pinochle_require package versions conda_spec repository tag)
  pinochle_find(${package} "${versions}" ${ARGN})
  find_program(PINOCHLE_CONDA NAMES micromamba mamba conda)
  if(NOT ${package}_FOUND AND PINOCHLE_USE_CONDA AND PINOCHLE_CONDA)
    set(verb create)
    if(EXISTS ${PINOCHLE_TOOLS_DIR}/conda-meta)
      set(verb install)
    endif()
    message(STATUS "Installing ${conda_spec} from conda-forge")
    execute_process(COMMAND ${PINOCHLE_CONDA} ${verb} --yes --quiet --prefix ${PINOCHLE_TOOLS_DIR}
                            --override-channels --channel conda-forge "${conda_spec}")
    pinochle_find(${package} "${versions}")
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
