lanesmith_tablegen(lanesmith_interface_headers CaseOp.td
  CaseOp.h.inc -gen-op-interface-decls
  CaseOp.cpp.inc -gen-op-interface-defs)

lanesmith_tablegen(lanesmith_dialect_headers LaneOps.td
  LaneDialect.h.inc "-gen-dialect-decls -dialect=lane"
  LaneDialect.cpp.inc "-gen-dialect-defs -dialect=lane"
  LaneEnums.h.inc -gen-enum-decls
  LaneEnums.cpp.inc -gen-enum-defs
  LaneAttrs.h.inc "-gen-attrdef-decls -attrdefs-dialect=lane"
  LaneAttrs.cpp.inc "-gen-attrdef-defs -attrdefs-dialect=lane"
  LaneTypes.h.inc "-gen-typedef-decls -typedefs-dialect=lane"
  LaneTypes.cpp.inc "-gen-typedef-defs -typedefs-dialect=lane"
  LaneOps.h.inc -gen-op-decls
  LaneOps.cpp.inc -gen-op-defs)
add_dependencies(lanesmith_dialect_headers lanesmith_interface_headers)

lanesmith_library(dialect LAYER ir
  SOURCES ArrayOps.cpp BufferOps.cpp CallGraph.cpp Case.cpp CaseOp.cpp CaseRules.cpp CaseText.cpp
          Combiner.cpp ElementwiseOps.cpp Feature.cpp Forms.cpp GridOps.cpp Hints.cpp Lane.cpp
          LaneAttrs.cpp LaneTypes.cpp
          MemoryPlan.cpp OpFeatures.cpp OpSyntax.cpp ProductOps.cpp ProgramOp.cpp
          Ragged.cpp ReduceOp.cpp RowOps.cpp ShapeOps.cpp Temporaries.cpp TensorOps.cpp UpstreamOps.cpp Verifiers.cpp
  LINK lanesmith_layout lanesmith_support MLIRArithDialect MLIRFuncDialect MLIRMathDialect
       MLIRParser MLIRSCFDialect)
add_dependencies(lanesmith_dialect lanesmith_dialect_headers)
