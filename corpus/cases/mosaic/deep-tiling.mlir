// Eight tiles of rank 4 make an array of 36 dimensions.
// expect: mosaic compile-error
// expect-signature: compile-error in lower_jaxpr_to_module: RuntimeError raised in mlir_dtype: this function only supports up to N dimensions but the array has N.
// expect: * pass|refused
#l = #lane.layout<register = [[0, 1, 0, 0], [1, 0, 0, 0], [32, 0, 0, 0]], lane = [[4, 0, 0, 0], [128, 0, 0, 0], [8, 0, 0, 0], [64, 0, 0, 0], [2, 0, 0, 0]], warp = [[16, 0, 0, 0]]>
#l1 = #lane.layout<register = [[1, 0, 0], [32, 0, 0]], lane = [[4, 0, 0], [128, 0, 0], [8, 0, 0], [64, 0, 0], [2, 0, 0]], warp = [[16, 0, 0]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<256x2x1x1xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<256x2x1x1xf32, #l>
    lane.store %1 : tensor<256x1x1xf32, #l1>
    return
  }
}
