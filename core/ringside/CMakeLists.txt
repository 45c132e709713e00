find_package(Threads REQUIRED)

add_library(ringside_headers INTERFACE)
add_library(ringside::ringside ALIAS ringside_headers)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH core_dir)
target_include_directories(ringside_headers INTERFACE ${core_dir})
target_compile_features(ringside_headers INTERFACE cxx_std_20)
target_link_libraries(ringside_headers INTERFACE Threads::Threads)
