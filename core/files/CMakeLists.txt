find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

add_room(files USES engine/memory/orders model structures/registry)
target_link_libraries(ringside_files PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)

# The built-in scenarios and lessons, and all source that a thread can take a step in.
set(patterns resources/*.toml resources/*.svg resources/*.qss core/ringside/*.hpp core/structures/*.toml core/structures/*-*.hpp
    core/structures/*_player.hpp core/structures/*_listener.hpp core/structures/*_world.?pp)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)
target_sources(ringside_files PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
