find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg)
find_package(GIF REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_library(ringside_ui STATIC ${sources})
# Without the explicit list, moc misses a header that is new since the last build.
set_target_properties(ringside_ui PROPERTIES AUTOMOC ON AUTOGEN_TARGET_DEPENDS "${sources}")
target_include_directories(ringside_ui PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(ringside_ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(ringside_ui PUBLIC Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg GIF::GIF)
declare_room(ui ringside_ui USES engine model structures files modes course haproxy)
target_precompile_headers(ringside_ui PRIVATE <QtWidgets>)
