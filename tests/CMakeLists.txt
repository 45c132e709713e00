find_package(Qt6 6.4 REQUIRED COMPONENTS Test Gui Network)
find_package(rapidcheck REQUIRED)

if(RINGSIDE_SANITIZE)
  # Sanitizers may fail to start under a recent kernel's address randomisation.
  set(launcher setarch -R)
endif()

# Each folder is one program, with a Qt Test class in each of its *_test.cpp files.
# CTest runs each class by itself.
function(add_test_program folder library)
  set(target ${folder}_tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${target} ${sources} support/main.cpp)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE ${library} Qt6::Test rapidcheck)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_dependencies(test_programs ${target})
  target_compile_options(${target} PRIVATE -O1)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/moc)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    # By hand, as AUTOMOC would take the file out of the unity build.
    set(moc ${CMAKE_CURRENT_BINARY_DIR}/moc/${name}.moc)
    add_custom_command(OUTPUT ${moc} COMMAND Qt6::moc -i ${source} -o ${moc} DEPENDS ${source})
    add_custom_target(${name}_moc DEPENDS ${moc})
    add_dependencies(${target} ${name}_moc)
    add_dependencies(test_mocs ${name}_moc)
    add_test(NAME ${folder}/${name} COMMAND ${launcher} $<TARGET_FILE:${target}> ${name})
    set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT
      "QT_QPA_PLATFORM=offscreen;TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/tsan.supp")
    if(folder STREQUAL search)
      # That check maps a second stack for each fiber, which makes a search eight times slower.
      set_property(TEST ${folder}/${name} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_stack_use_after_return=0)
    endif()
  endforeach()
endfunction()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/moc)
add_custom_target(test_mocs)
add_custom_target(test_programs)

set(check_includes -P ${CMAKE_CURRENT_SOURCE_DIR}/rooms/includes.cmake)
add_test(NAME rooms/ringside COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/core/ringside ${check_includes})
add_test(NAME rooms/a_backward_include_is_refused
         COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/rooms/wrong/core/engine -DUSES=engine ${check_includes})
set_tests_properties(rooms/a_backward_include_is_refused PROPERTIES PASS_REGULAR_EXPRESSION "may not have .*model/frame")

add_test_program(library ringside::ringside)
add_test_program(scenario ringside_course)
# These have only one thread, and ThreadSanitizer cannot follow fibers.
if(NOT RINGSIDE_SANITIZE STREQUAL thread)
  add_test_program(search ringside_course)
  add_test_program(haproxy "ringside_haproxy;Qt6::Network")
endif()
if(RINGSIDE_WINDOW)
  add_test_program(ui ringside_ui)
endif()
if(NOT RINGSIDE_SANITIZE)
  function(test_examples name compiler flags)
    add_test(NAME package/examples_${name}
             COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DCOMPILER=${compiler} -DFLAGS=${flags}
                     -DWORK=${CMAKE_CURRENT_BINARY_DIR}/examples/${name}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/package/examples.cmake)
  endfunction()
  test_examples(gcc ${CMAKE_CXX_COMPILER} "")
  # Left to itself, clang takes the standard library of the system's GCC, which may be older.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
  cmake_path(GET libgcc PARENT_PATH gcc_dir)
  test_examples(clang clang++-22 --gcc-install-dir=${gcc_dir})
endif()
if(RINGSIDE_WINDOW AND NOT RINGSIDE_SANITIZE)
  add_test_program(app "Qt6::Gui;ringside::ringside")
  target_compile_definitions(app_tests PRIVATE PROGRAM="$<TARGET_FILE:ringside>"
                             CMAKE="${CMAKE_COMMAND}" BUILD_DIR="${PROJECT_BINARY_DIR}")
  add_dependencies(app_tests ringside)
  add_test(NAME package/debian COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/debian.sh ${PROJECT_BINARY_DIR})
endif()
