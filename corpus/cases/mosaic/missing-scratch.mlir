// The middle axis of three spans warps, under a tile of two.
// expect: mosaic compile-error
// expect-signature: compile-error in lower_jaxpr_to_module: ValueError raised in reduce: scratch must be provided when cross-warp reduction is required
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0, 0]], lane = [[0, 0, 1], [0, 0, 2], [0, 0, 4], [0, 1, 0], [0, 2, 0]], warp = [[0, 4, 0], [0, 8, 0]]>
#l1 = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 4 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2x16x8xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<2x16x8xf32, #l>
    lane.store %1 : tensor<2x8xf32, #l1>
    return
  }
}
