# A room is a folder with one job, and a target that names what it uses. Each of USES is a room, or a
# path inside one if only that part may be included. The test `rooms/NAME` holds it to that.
function(declare_room room target)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" USES)
  foreach(used IN LISTS arg_USES)
    string(REGEX MATCH "^[a-z]+" used_room ${used})
    target_link_libraries(${target} PUBLIC ringside_${used_room})
  endforeach()
  if(RINGSIDE_TESTS)
    add_test(NAME rooms/${room}
             COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} "-DUSES=${room};${arg_USES}"
                     -P ${PROJECT_SOURCE_DIR}/tests/rooms/includes.cmake)
  endif()
endfunction()

# A room of `core`: a static library of every source in the present folder.
function(add_room room)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(ringside_${room} STATIC ${sources})
  target_link_libraries(ringside_${room} PUBLIC ringside::ringside)
  declare_room(${room} ringside_${room} ${ARGN})
endfunction()
