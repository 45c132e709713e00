find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/resources/*.toml ${PROJECT_SOURCE_DIR}/resources/*.svg
     ${PROJECT_SOURCE_DIR}/core/ringside/*.hpp
     *_flaws.hpp *_player.hpp *_listener.hpp *_world.hpp log/log_world.cpp)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ringside_scenario STATIC ${sources} embedded.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(RINGSIDE_SANITIZE)
  # Instrumented, the functions that are flattened for speed would take minutes to compile.
  target_compile_options(ringside_scenario PRIVATE -fno-inline)
endif()
target_link_libraries(ringside_scenario PUBLIC ringside_engine PRIVATE tomlplusplus::tomlplusplus
                      nlohmann_json::nlohmann_json)
