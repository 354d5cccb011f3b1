// A scan of a pipelined tile gets a third dimension, which it does not take.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: InternalError raised in CumSumOpNode>: CumSum currently supports only ND or ND buffers, got ND.
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_100 warps 1 ctas 1 {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c1_i32_0 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 2 : tensor<2x1xf32, #l>
      %1 = lane.scan addf %0 axis 0 : tensor<2x1xf32, #l>
      lane.store %1 : tensor<2x1xf32, #l>
    } {num_stages = 2 : i32}
    return
  }
}
