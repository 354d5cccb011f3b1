lanesmith_tablegen(lanesmith_simt_enum_headers SimtEnums.td
  SimtEnums.h.inc -gen-enum-decls
  SimtEnums.cpp.inc -gen-enum-defs)

lanesmith_tablegen(lanesmith_simt_headers SimtOps.td
  SimtDialect.h.inc "-gen-dialect-decls -dialect=simt"
  SimtDialect.cpp.inc "-gen-dialect-defs -dialect=simt"
  SimtOps.h.inc -gen-op-decls
  SimtOps.cpp.inc -gen-op-defs)

lanesmith_library(simt SOURCES Simt.cpp LINK lanesmith_dialect)
add_dependencies(lanesmith_simt lanesmith_simt_enum_headers lanesmith_simt_headers)
