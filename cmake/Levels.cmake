# The instruction sets that we build for, and their compiler flags.
set(PINOCHLE_FLAGS_baseline "")
# Untuned, g++ copies in 16-byte pieces, which stalls the 32-byte loads that follow. This helps AMD too.
set(PINOCHLE_FLAGS_avx2 -march=x86-64-v3 -mtune=skylake)
set(PINOCHLE_FLAGS_avx512 -march=x86-64-v4)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=x86-64-v4 PINOCHLE_HAS_X86_LEVELS)
set(PINOCHLE_ALL_LEVELS baseline)
if(PINOCHLE_HAS_X86_LEVELS)
  list(APPEND PINOCHLE_ALL_LEVELS avx2 avx512)
endif()

# AMD's processors before Zen 3 take hundreds of cycles over BMI2's `pdep`, so a build for one does without.
include(CheckCXXSourceRuns)
set(asked ${PINOCHLE_LEVEL} ${PINOCHLE_PYTHON_LEVELS})
if(PINOCHLE_HAS_X86_LEVELS AND "best" IN_LIST asked)
  check_cxx_source_runs("int main() { return !__builtin_cpu_is(\"amdfam15h\") && !__builtin_cpu_is(\"amdfam17h\"); }"
                        PINOCHLE_HAS_SLOW_PDEP)
  if(PINOCHLE_HAS_SLOW_PDEP)
    list(APPEND PINOCHLE_FLAGS_avx2 -mno-bmi2)
  endif()
endif()

# Turns `best` into the highest level that this machine runs, and refuses an unknown level.
function(pinochle_resolve_level result level)
  if(level STREQUAL "best")
    set(level baseline)
    foreach(feature avx2 avx512vl)
      check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"${feature}\"); }" PINOCHLE_RUNS_${feature})
      if(PINOCHLE_RUNS_${feature})
        string(REPLACE "vl" "" level ${feature})
      endif()
    endforeach()
  endif()
  if(NOT level IN_LIST PINOCHLE_ALL_LEVELS)
    message(FATAL_ERROR "Unknown instruction set '${level}'. This compiler offers: ${PINOCHLE_ALL_LEVELS}")
  endif()
  set(${result} ${level} PARENT_SCOPE)
endfunction()
