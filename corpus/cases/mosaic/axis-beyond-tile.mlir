// The last axis of three, under a tile of two.
// expect: mosaic compile-error
// expect-signature: compile-error in lower_jaxpr_to_module: ValueError raised in tile_dimension: Invalid dimension N for tiling ...
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0, 0]], lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [0, 4, 0], [0, 8, 0]]>
#l1 = #lane.layout<register = [[1, 0]], lane = [[0, 0], [0, 1], [0, 2], [0, 4], [0, 8]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x16x2xf32, #l>
    %1 = lane.reduce addf %0 axis 2 : tensor<2x16x2xf32, #l>
    lane.store %1 : tensor<2x16xf32, #l1>
    return
  }
}
