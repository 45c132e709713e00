cmake_minimum_required(VERSION 3.25)
project(ringside VERSION 0.1.0 LANGUAGES CXX)

option(RINGSIDE_PROGRAM "Build the program, and not only the header library" ${PROJECT_IS_TOP_LEVEL})
option(RINGSIDE_WINDOW "Build the parts that need Qt Widgets" ON)
option(RINGSIDE_TESTS "Build the tests" OFF)
option(RINGSIDE_BENCHMARKS "Build the benchmarks" OFF)
option(RINGSIDE_WERROR "Treat warnings as errors" OFF)
set(RINGSIDE_SANITIZE "" CACHE STRING "Sanitizers, such as thread or address,undefined")

add_subdirectory(core/ringside)
if(NOT RINGSIDE_PROGRAM)
  return()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-overlength-strings
                    $<$<BOOL:${RINGSIDE_WERROR}>:-Werror>)
# Source locations then name files as the code pane does, and no path of the builder's is kept.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(RINGSIDE_SANITIZE)
  add_compile_options(-fsanitize=${RINGSIDE_SANITIZE} -fno-sanitize-recover=all)
  # ThreadSanitizer ignores fences, and none of ours orders plain data.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  add_link_options(-fsanitize=${RINGSIDE_SANITIZE})
endif()

add_subdirectory(core/engine)
add_subdirectory(core/scenario)
if(RINGSIDE_WINDOW)
  add_subdirectory(ui)
  add_subdirectory(app)
endif()

if(RINGSIDE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RINGSIDE_BENCHMARKS)
  add_subdirectory(tests/benchmarks)
endif()
