find_package(tomlplusplus REQUIRED)

add_room(course USES engine/events model files modes)
target_link_libraries(ringside_course PRIVATE tomlplusplus::tomlplusplus)
