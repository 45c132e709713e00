find_package(Boost CONFIG REQUIRED COMPONENTS context)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ringside_engine STATIC ${sources})
target_link_libraries(ringside_engine PUBLIC ringside::ringside Boost::context)
# GCC misreads the move of a Boost small_vector.
target_compile_options(ringside_engine PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
