// Warp specialisation has no role for a while loop in the pipelined one.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.ProducerConsumerWarpSpecialized: InternalError raised in GetRole: Check failed: (it != map_.end())
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c1_i32 step %c1_i32_0  : i32 {
      %0 = lane.load range(1, 99) seed 1 : tensor<4xf32, #l>
      %c0_i32_1 = arith.constant 0 : i32
      %c0_i32_2 = arith.constant 0 : i32
      %c1_i32_3 = arith.constant 1 : i32
      %1 = scf.for %arg1 = %c0_i32_1 to %c0_i32_2 step %c1_i32_3 iter_args(%arg2 = %0) -> (tensor<4xf32, #l>)  : i32 {
        lane.store %arg2 : tensor<4xf32, #l>
        scf.yield %0 : tensor<4xf32, #l>
      } {as_while}
    } {num_stages = 1 : i32}
    return
  }
}
