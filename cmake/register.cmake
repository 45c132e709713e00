# Writes the headers that list the structures, their views and their flaws, so that adding one of
# these touches no file that the others share.
set(generated ${PROJECT_BINARY_DIR}/generated)

function(write_header path includes namespace body)
  list(TRANSFORM includes REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT ${generated}/${path} @ONLY
       CONTENT "#pragma once\n\n@includes@\nnamespace ringside::@namespace@ {\n\n@body@\n\n}\n")
endfunction()

# Each header in the structure's folder `flaws` has a namespace of the same name, with a `flaw` and a `Layer`.
function(register_flaws structure)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/core ${structure}/flaws/*.hpp)
  set(layers "FlawSwitch<Right>")
  foreach(header IN LISTS headers)
    cmake_path(GET header STEM id)
    string(REPLACE - _ name ${id})
    set(layers "${name}::Layer<${layers}>")
    string(APPEND flaws "&${name}::flaw, ")
  endforeach()
  write_header(structures/${structure}/${structure}_flaws.hpp "model/flaw.hpp;${headers}" core
    "template <class Right>\nusing with_${structure}_flaws = ${layers};
inline std::vector<const Flaw*> ${structure}_flaws() { return {${flaws}}; }")
endfunction()

function(register_structures)
  foreach(structure IN LISTS ARGN)
    register_flaws(${structure})
    list(APPEND headers structures/${structure}/${structure}_structure.hpp)
    list(APPEND view_headers ui/views/${structure}_view.hpp)
    string(APPEND makers "${structure}_structure, ")
    string(SUBSTRING ${structure} 0 1 initial)
    string(TOUPPER ${initial} initial)
    string(SUBSTRING ${structure} 1 -1 rest)
    string(APPEND views "{\"${structure}\", std::make_unique<${initial}${rest}View>}, ")
  endforeach()
  write_header(structures/all.hpp "${headers}" core "inline constexpr std::array structure_makers{${makers}};")
  write_header(ui/views/all.hpp "${view_headers}" ui "inline ViewMakers view_makers() { return {${views}}; }")
  target_include_directories(ringside_structures PUBLIC ${generated})
endfunction()
