// An axis of one element, under Warpgroup semantics.
// expect: mosaic <0.11 compile-error
// expect-signature: compile-error in infer_layout: Failed to infer a possible set of layouts. This should only happen if user-provided layout casts are unsatisfiable.
// expect: mosaic <0.12.1 compile-error
// expect: mosaic compile-error
// expect-signature: compile-error in infer_layout: Failed to infer a possible set of layouts. This should only happen if user-provided layout casts are unsatisfiable. To dump the constraint system for debugging, use `MOSAIC_GPU_DUMP_CONSTRAINT_SYSTEM=
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<1x2xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<1x2xf32, #l>
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
