# Tracing comparisons would slow the checksum of a whole weights file too much.
foreach(library pinochle_core pinochle_search)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endforeach()

foreach(name text bytes files)
  add_executable(${name} ${name}.cpp)
  target_include_directories(${name} PRIVATE ..)
  target_compile_definitions(${name} PRIVATE PINOCHLE_WEIGHTS="${PINOCHLE_WEIGHTS}")
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer -fno-sanitize-coverage=trace-cmp)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE pinochle::search pinochle_private)
  pinochle_warn(${name})
endforeach()
