// The middle axis of three, under a tile of two and Warpgroup semantics.
// expect: mosaic <0.11 compile-error
// expect-signature: compile-error in infer_layout: Failed to infer a possible set of layouts. This should only happen if user-provided layout casts are unsatisfiable.
// expect: mosaic <0.12.1 compile-error|pass
// expect: mosaic pass
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0, 0]], lane = [[0, 0, 1], [0, 0, 2], [0, 1, 0], [0, 2, 0], [0, 4, 0]]>
#l1 = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 2], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x8x4xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<2x8x4xf32, #l>
    lane.store %1 : tensor<2x4xf32, #l1>
    return
  }
}
