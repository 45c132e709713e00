find_package(Boost CONFIG REQUIRED COMPONENTS context)

add_room(engine)
target_link_libraries(ringside_engine PUBLIC Boost::context)
# GCC misreads the move of a Boost small_vector.
target_compile_options(ringside_engine PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
