# Every structure, in the order in which the program lists them.
set(structures ring window notify log counter)

add_room(structures USES engine model)
include(${PROJECT_SOURCE_DIR}/cmake/register.cmake)
register_structures(${structures})
if(RINGSIDE_SANITIZE)
  # Instrumented, the functions that are flattened for speed would take minutes to compile.
  target_compile_options(ringside_structures PRIVATE -fno-inline)
endif()
