# Builds and runs each C++ example in the docs, in each CMake project that the docs give.
# Takes SOURCE, WORK, COMPILER and FLAGS.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Writes each block of this language to WORK/blocks/NAME-1 and so on.
function(extract page language name)
  file(READ ${page} text)
  foreach(number RANGE 1 99)
    if(NOT text MATCHES "```${language}\n([^`]*)```(.*)")
      break()
    endif()
    file(WRITE ${WORK}/blocks/${name}-${number} "${CMAKE_MATCH_1}")
    set(text "${CMAKE_MATCH_2}")
  endforeach()
endfunction()

file(REMOVE_RECURSE ${WORK})
file(GLOB pages ${SOURCE}/README.md ${SOURCE}/docs/*.md)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM stem)
  extract(${page} cpp example-${stem})
  extract(${page} cmake project-${stem})
endforeach()
file(GLOB examples ${WORK}/blocks/example-*)
file(GLOB projects ${WORK}/blocks/project-*)
list(LENGTH examples example_count)
list(LENGTH projects project_count)
if(example_count LESS 3 OR project_count LESS 2)
  message(FATAL_ERROR "The docs have ${example_count} examples and ${project_count} projects")
endif()

# A repository of the tree as it stands, committed or not.
file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/cmake ${SOURCE}/core DESTINATION ${WORK}/repository)
set(git git -C ${WORK}/repository -c user.name=test -c user.email= -c commit.gpgsign=false)
run(${git} init --quiet --initial-branch=main)
run(${git} add .)
run(${git} commit --quiet --message=test)

set(options -G Ninja --no-warn-unused-cli -DCMAKE_CXX_COMPILER=${COMPILER}
            "-DCMAKE_CXX_FLAGS=${FLAGS} -Wall -Wextra -Werror -Wno-missing-field-initializers"
            -DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON)
run(${CMAKE_COMMAND} -S ${WORK}/repository -B ${WORK}/library -DRINGSIDE_PROGRAM=OFF ${options})
run(${CMAKE_COMMAND} --install ${WORK}/library --prefix "${WORK}/a prefix")

foreach(project IN LISTS projects)
  cmake_path(GET project FILENAME name)
  configure_file(${project} ${WORK}/${name}/CMakeLists.txt COPYONLY)
  file(TOUCH ${WORK}/${name}/main.cpp)
  run(${CMAKE_COMMAND} -S ${WORK}/${name} -B ${WORK}/${name}/build ${options}
      "-DCMAKE_PREFIX_PATH=${WORK}/a prefix" -DRINGSIDE_URL=file://${WORK}/repository)
  foreach(example IN LISTS examples)
    message(STATUS "${example} in ${name}")
    # As a Qt program would have them.
    file(READ ${example} source)
    file(WRITE ${WORK}/${name}/main.cpp "#define slots\n#define signals public\n#define emit\n"
                                        "#define forever for (;;)\n#define foreach Q_FOREACH\n${source}")
    run(${CMAKE_COMMAND} --build ${WORK}/${name}/build --clean-first)
    run(${WORK}/${name}/build/example)
  endforeach()
endforeach()
