# Writes the headers that list the structures, their views and their flaws, so that adding one of
# these touches no file that the others share.
set(generated ${PROJECT_BINARY_DIR}/generated)

function(write_header path includes namespace body)
  list(TRANSFORM includes REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT ${generated}/${path} @ONLY
       CONTENT "#pragma once\n\n@includes@\nnamespace ringside::@namespace@ {\n\n@body@\n\n}\n")
endfunction()

# Each header in the structure's folder `flaws` has a `flaw` and a `Layer`, and gets a namespace of its own.
function(register_flaws structure)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/core ${structure}/flaws/*.hpp)
  set(layers "FlawSwitch<Right>")
  foreach(header IN LISTS headers)
    cmake_path(GET header STEM id)
    string(REPLACE - _ name ${id})
    string(APPEND body "namespace ${name} {\n#include \"${header}\"\n}\n")
    set(layers "${name}::Layer<${layers}>")
    string(APPEND flaws "&${name}::flaw, ")
  endforeach()
  write_header(structures/${structure}/${structure}_flaws.hpp structures/${structure}/${structure}_terms.hpp core
    "${body}template <class Right>\nusing with_${structure}_flaws = ${layers};
inline std::vector<const Flaw*> ${structure}_flaws() { return {${flaws}}; }")
endfunction()

# Each structure defines NAME_structure() and NAME_workload(), and its view make_NAME_view().
function(register_structures)
  foreach(name IN LISTS ARGN)
    register_flaws(${name})
    string(APPEND declared "Structure ${name}_structure();\nWorkload ${name}_workload(const Scenario&, Contender);\n")
    string(APPEND makers "${name}_structure, ")
    string(APPEND views_declared "std::unique_ptr<View> make_${name}_view();\n")
    string(APPEND views "{\"${name}\", make_${name}_view}, ")
  endforeach()
  write_header(structures/all.hpp model/structure.hpp core "${declared}inline constexpr std::array structure_makers{${makers}};")
  write_header(ui/views/all.hpp ui/views/view.hpp ui "${views_declared}inline ViewMakers view_makers() { return {${views}}; }")
  target_include_directories(ringside_structures PUBLIC ${generated})
endfunction()
