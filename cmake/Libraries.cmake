# The core and search libraries. The Python package builds one pair for each instruction set.
find_package(Threads REQUIRED)

function(pinochle_warn target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${PINOCHLE_WERROR}>:-Werror>)
endfunction()

function(pinochle_add_libraries suffix level)
  foreach(part core search)
    set(target pinochle_${part}${suffix})
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${part}/src/*.cpp)
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${part}/include>
                                                $<INSTALL_INTERFACE:include>)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${part} POSITION_INDEPENDENT_CODE ON
                                               CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    pinochle_warn(${target})
  endforeach()
  target_compile_features(pinochle_core${suffix} PUBLIC cxx_std_20)
  # Without fused multiply-adds, a search rounds alike, and so plays alike, on every instruction set.
  target_compile_options(pinochle_core${suffix} PUBLIC ${PINOCHLE_FLAGS_${level}} -ffp-contract=off)
  target_compile_options(pinochle_search${suffix} PRIVATE -fno-math-errno)
  target_link_libraries(pinochle_search${suffix} PUBLIC pinochle_core${suffix} Threads::Threads)
endfunction()
