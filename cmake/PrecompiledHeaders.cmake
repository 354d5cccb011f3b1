# Parsing the headers of LLVM and MLIR would take most of the build, so every target shares one of a
# few precompiled headers. A header fixes the level of optimisation of the targets that use it.

set(empty_source ${PROJECT_BINARY_DIR}/generated/Empty.cpp)
file(CONFIGURE OUTPUT ${empty_source} CONTENT "")

# lanesmith_precompile(<name> [COLD] [HEADERS <header>...] [LINK <target>...] [DEPENDS <target>...])
# defines precompiled_<name>. COLD is for code where a campaign spends no time worth the optimiser's.
function(lanesmith_precompile name)
  cmake_parse_arguments(ARG "COLD" "" "HEADERS;LINK;DEPENDS" ${ARGN})
  set(target precompiled_${name})
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${empty_source})
  target_link_libraries(${target} PRIVATE lanesmith_options ${ARG_LINK})
  target_precompile_headers(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/cmake/precompiled/Llvm.h ${ARG_HEADERS})
  if(ARG_COLD)
    # Not -O0: the linker may choose this code's copy of a template for the hot paths too.
    target_compile_options(${target} PUBLIC $<$<CONFIG:Release>:-O1>)
  endif()
  if(ARG_DEPENDS)
    add_dependencies(${target} ${ARG_DEPENDS})
  endif()
endfunction()

function(lanesmith_use_precompiled target name)
  target_precompile_headers(${target} REUSE_FROM precompiled_${name})
  target_compile_options(${target} PRIVATE
    $<TARGET_PROPERTY:precompiled_${name},INTERFACE_COMPILE_OPTIONS>)
endfunction()

# Sets <result> to the highest layer that one of the targets belongs to: llvm, ir or oracle.
function(lanesmith_highest_layer result)
  set(layers)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      get_target_property(layer ${target} LANESMITH_LAYER)
      list(APPEND layers ${layer})
    endif()
  endforeach()
  set(${result} llvm PARENT_SCOPE)
  foreach(layer ir oracle)
    if(layer IN_LIST layers)
      set(${result} ${layer} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

lanesmith_precompile(llvm)
# The simulator also goes into a library that Python loads. Its square roots run on vectors only if
# they need not set errno.
target_compile_options(precompiled_llvm PUBLIC
  -fPIC -fvisibility-inlines-hidden -fno-semantic-interposition -fno-math-errno)
lanesmith_precompile(ir
  HEADERS ${PROJECT_SOURCE_DIR}/ir/dialect/Lane.h DEPENDS lanesmith_dialect_headers)
# What stands on the oracle hands out work and keeps the books.
lanesmith_precompile(oracle COLD
  HEADERS ${PROJECT_SOURCE_DIR}/oracle/JudgePool.h DEPENDS lanesmith_dialect_headers)
