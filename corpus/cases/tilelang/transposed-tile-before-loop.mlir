// A plain copy before a specialised loop must become a bulk copy, which its layout rules out.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: InternalError raised in LowerBulk: T.tma_copy() cannot fall back to normal copy in LowerBulk: TMA innermost global stride N != N element (non-contiguous box), src=inN, dst=vN
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [1, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2x2xi64, #l>
    %1 = lane.alloc {transposed} : !lane.buffer<2x2xi64>
    lane.write %0 to %1 : tensor<2x2xi64, #l> to !lane.buffer<2x2xi64>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1_i32_0 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c1_i32 step %c1_i32_0  : i32 {
      %2 = lane.read %1 : !lane.buffer<2x2xi64> to tensor<2x2xi64, #l>
      lane.store %2 : tensor<2x2xi64, #l>
      %3 = lane.load range(1, 99) seed 2 : tensor<4xf32, #l1>
      lane.store %3 : tensor<4xf32, #l1>
    } {num_stages = 2 : i32}
    return
  }
}
