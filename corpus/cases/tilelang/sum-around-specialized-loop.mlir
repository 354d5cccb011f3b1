// A fragment is reduced before and after a pipelined loop.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: InternalError raised in ResolveAllReduceThreadRange: Check failed: base >= *block_min (N vs. N)
// expect: * pass|refused
#l = #lane.layout<register = [[0, 4]], lane = [[1, 0], [2, 0], [4, 0], [0, 1], [0, 2]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#l2 = #lane.layout<lane = [[1], [2], [4], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<8x8xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<8x8xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c1_i32_0 step %c1_i32  : i32 {
      %3 = lane.load range(1, 99) seed 2 : tensor<4xf32, #l1>
      %4 = lane.reduce addf %3 axis 0 : tensor<4xf32, #l1>
      lane.store %4 : tensor<f32>
    } {num_stages = 3 : i32}
    %2 = lane.reduce addf %1 axis 0 : tensor<8xf32, #l2>
    lane.store %2 : tensor<f32>
    return
  }
}
