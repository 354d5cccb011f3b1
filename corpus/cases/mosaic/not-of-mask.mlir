// The negation of a condition, under Warpgroup semantics.
// expect: mosaic compile-error
// expect-signature: compile-error in lower_mgpu_dialect: ValueError raised in astype: Register bitwidth in target type must be divisible by N, got N
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %2 = arith.cmpf true, %0, %1 : tensor<2xf32, #l>
    %3 = arith.select %2, %0, %1 : tensor<2xi1, #l>, tensor<2xf32, #l>
    lane.store %3 : tensor<2xf32, #l>
    return
  }
}
