# lanesmith_tablegen(<target> <file.td> <output> <flags> [<output> <flags>...]) runs mlir-tblgen.
# Each output is included by the path that it would have beside the .td file.
function(lanesmith_tablegen target source)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(folder ${PROJECT_BINARY_DIR}/generated/${folder})
  file(MAKE_DIRECTORY ${folder})
  file(GLOB_RECURSE definitions CONFIGURE_DEPENDS *.td)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  while(ARGN)
    list(POP_FRONT ARGN output flags)
    separate_arguments(flags)
    add_custom_command(OUTPUT ${folder}/${output}
      COMMAND ${MLIR_TABLEGEN_EXE} ${flags} ${includes} -I${PROJECT_SOURCE_DIR}
              ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${folder}/${output} --write-if-changed
      DEPENDS ${definitions} VERBATIM)
    list(APPEND outputs ${folder}/${output})
  endwhile()
  add_custom_target(${target} DEPENDS ${outputs})
endfunction()
