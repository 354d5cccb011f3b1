// Each column is scaled by a vector, and summed.
// expect: tvm compile-error
// expect-signature: compile-error in ApplyDefaultSchedule: AssertionError raised in normalize:
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2x2xf32, #l>
    %1 = lane.load range(1, 99) seed 3 : tensor<2xf32, #l1>
    %2 = lane.broadcast %1 axis 0 : tensor<2x2xf32, #l>
    %3 = arith.mulf %0, %2 : tensor<2x2xf32, #l>
    %4 = lane.reduce addf %3 axis 0 : tensor<2x2xf32, #l>
    lane.store %4 : tensor<2xf32, #l1>
    return
  }
}
