find_package(Boost CONFIG REQUIRED COMPONENTS context)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ringside_engine STATIC ${sources})
target_link_libraries(ringside_engine PUBLIC ringside::ringside Boost::context)
