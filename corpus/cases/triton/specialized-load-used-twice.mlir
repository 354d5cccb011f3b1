// Two partitions use what one descriptor loads.
// expect: triton <3.7 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: no partition UNREACHABLE executed
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `consumers.size() > N' failed
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `partitionIds.size() == N' failed
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [1, 0], [0, 0], [0, 0]]>
#l2 = #lane.layout<lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [1, 0, 0], [0, 0, 0]]>
#l3 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]]>
#l4 = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [0, 0]]>
lane.program version 2 sm_100 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 4 : tensor<f32>
      %c0_i32_0 = arith.constant 0 : i32
      %c2_i32_1 = arith.constant 2 : i32
      %c1_i32_2 = arith.constant 1 : i32
      %1 = scf.for %arg1 = %c0_i32_0 to %c2_i32_1 step %c1_i32_2 iter_args(%arg2 = %0) -> (tensor<f32>)  : i32 {
        %10 = arith.maxnumf %arg2, %0 : tensor<f32>
        scf.yield %10 : tensor<f32>
      }
      lane.store %1 : tensor<f32>
      %2 = lane.load range(1, 99) seed 6 : tensor<1x1xf32, #l>
      %c0_i32_3 = arith.constant 0 : i32
      %offsets, %mask = lane.window at[%arg0, %c0_i32_3] of [96, 22] : tensor<2x4xi32, #l1>
      %cst = arith.constant dense<0.000000e+00> : tensor<2x4xf32, #l1>
      %3 = lane.load_at range(1, 99) seed 0 length 68 at %offsets if %mask else %cst : tensor<2x4xf32, #l1> at tensor<2x4xi32, #l1>
      %4 = arith.truncf %3 : tensor<2x4xf32, #l1> to tensor<2x4xf16, #l1>
      %5 = lane.load range(1, 99) seed 2 : tensor<2x4xf16, #l1>
      %6 = lane.join %4, %5 : tensor<2x4xf16, #l1> to tensor<2x4x2xf16, #l2>
      %7 = lane.reshape %6 : tensor<2x4x2xf16, #l2> to tensor<1x16xf16, #l3>
      %8 = lane.load range(1, 99) seed 5 : tensor<16x1xf16, #l4>
      %9 = lane.dot %7, %8 plus %2 : tensor<1x16xf16, #l3>, tensor<16x1xf16, #l4> to tensor<1x1xf32, #l>
      lane.store %7 : tensor<1x16xf16, #l3>
      lane.store %9 : tensor<1x1xf32, #l>
    } {warp_specialize}
    return
  }
}
