// A stated layout keeps its threads when warp specialisation moves the code to others.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<4xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c1_i32_0 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<4xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 3 : tensor<4xf32, #l>
      scf.yield %2 : tensor<4xf32, #l>
    } {num_stages = 1 : i32}
    lane.store %1 : tensor<4xf32, #l>
    return
  }
}
