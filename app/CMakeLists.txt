find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ringside ${sources})
set_target_properties(ringside PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(ringside PRIVATE RINGSIDE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ringside PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
declare_room(app ringside USES engine model files modes course haproxy ui)
# The program carries GCC 16's C++ library, as Debian 12's is older. It keeps it to itself, and Qt
# goes on using the system's.
target_link_options(ringside PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
# The same for GCC's arithmetic routines. The unwinder stays shared, as a process must have one.
target_link_libraries(ringside PRIVATE gcc)
