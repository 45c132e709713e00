find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ringside_bench ${sources})
target_link_libraries(ringside_bench PRIVATE ringside_ui CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)
target_compile_definitions(ringside_bench PRIVATE PROGRAM="$<TARGET_FILE:ringside>")
# GCC misreads the destructor of Boost's spsc_queue.
target_compile_options(ringside_bench PRIVATE -Wno-array-bounds -Wno-stringop-overflow)
add_dependencies(ringside_bench ringside)
