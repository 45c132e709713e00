file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ringside_haproxy STATIC ${sources})
target_link_libraries(ringside_haproxy PUBLIC ringside_scenario)
