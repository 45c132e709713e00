find_package(nlohmann_json REQUIRED)

add_room(modes USES engine model)
target_link_libraries(ringside_modes PRIVATE nlohmann_json::nlohmann_json)
