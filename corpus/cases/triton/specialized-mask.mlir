// A mask passes between the partitions of a specialised loop.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: no partition UNREACHABLE executed
// expect: triton <3.8 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `hasWarpSpecializeTag(op)' failed
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `consumers.size() > N' failed
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `succeeded( ConcreteT::verifyInvariants(getDefaultDiagnosticEmitFn(ctx), args...))' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[1], [2], [4], [0], [0]], warp = [[0], [0]]>
#l3 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l4 = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c2_i32_2 = arith.constant 2 : i32
      scf.for %arg1 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1  : i32 {
        %0 = lane.load range(1, 99) seed 1 : tensor<64x8xf32, #l>
        %c0_i32_3 = arith.constant 0 : i32
        %c16_i32 = arith.constant 16 : i32
        %1 = arith.muli %arg0, %c16_i32 : i32
        %offsets, %mask = lane.window at[%c0_i32_3, %1] of [128, 85] : tensor<64x16xi32, #l1>
        %2 = lane.load_at range(1, 99) seed 0 length 6080 at %offsets : tensor<64x16xf32, #l1> at tensor<64x16xi32, #l1>
        %c0_i32_4 = arith.constant 0 : i32
        %offsets_5, %mask_6 = lane.window at[%c0_i32_4] of [1808] : tensor<8xi32, #l2>
        %cst = arith.constant dense<0.000000e+00> : tensor<8xbf16, #l2>
        %3 = lane.load_at range(1, 99) seed 0 length 8 at %offsets_5 if %mask_6 else %cst : tensor<8xbf16, #l2> at tensor<8xi32, #l2>
        lane.store %3 : tensor<8xbf16, #l2>
        %4 = lane.load range(1, 99) seed 3 : tensor<16x8xf32, #l3>
        %5 = lane.dot %2, %4 plus %0 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l3> to tensor<64x8xf32, #l>
        lane.store %5 : tensor<64x8xf32, #l>
        %c0_i32_7 = arith.constant 0 : i32
        %offsets_8, %mask_9 = lane.window at[%c0_i32_7, %arg0] of [16, 160] : tensor<1x1xi32, #l4>
        %6 = lane.load range(1, 99) seed 2 : tensor<1x1xf32, #l4>
        %7 = lane.load_at range(1, 99) seed 0 length 2 at %offsets_8 if %mask_9 else %6 : tensor<1x1xf32, #l4> at tensor<1x1xi32, #l4>
        lane.store %7 : tensor<1x1xf32, #l4>
      } {warp_specialize}
    } {warp_specialize}
    return
  }
}
