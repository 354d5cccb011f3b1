// A copy in an inner loop becomes asynchronous, and is read with no wait.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]], warp = [[0]]>
lane.program version 2 sm_90 warps 2 ctas 1 {
  func.func @main() {
    %0 = lane.load range(2, 2) seed 966 : tensor<i32>
    %1 = lane.scalar %0 : tensor<i32>
    %c0_i32 = arith.constant 0 : i32
    %c3_i32 = arith.constant 3 : i32
    scf.for %arg0 = %c0_i32 to %c3_i32 step %1  : i32 {
      %2 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
      %3 = lane.reduce addf %2 axis 0 : tensor<2xf32, #l>
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32 = arith.constant 1 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %4 = scf.for %arg1 = %c0_i32_0 to %c1_i32_1 step %c1_i32 iter_args(%arg2 = %2) -> (tensor<2xf32, #l>)  : i32 {
        lane.store %arg2 : tensor<2xf32, #l>
        lane.store %3 : tensor<f32>
        %5 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
        scf.yield %5 : tensor<2xf32, #l>
      } {num_stages = 3 : i32}
    } {num_stages = 1 : i32}
    return
  }
}
