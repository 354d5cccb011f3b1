// Three partitions use one allocation of tensor memory.
// expect: triton <3.8 pass
// expect: triton <3.9 barrier-error
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `partitions.size() <= N && "expecting at most N partitions"' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], warp = [[2, 0], [4, 0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 attributes {clc, route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<64x8xf32, #l>
    %1 = lane.load range(1, 99) seed 5 : tensor<64x16xf32, #l1>
    %2 = lane.load range(1, 99) seed 4 : tensor<16x8xf32, #l2>
    %3 = lane.dot %1, %2 plus %0 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
    lane.store %3 : tensor<64x8xf32, #l>
    %cst = arith.constant dense<0.000000e+00> : tensor<64x8xf32, #l>
    %4 = lane.load range(1, 99) seed 1 : tensor<i32>
    %5 = lane.scalar %4 : tensor<i32>
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %6 = scf.for %arg0 = %5 to %c2_i32 step %c1_i32 iter_args(%arg1 = %cst) -> (tensor<64x8xf32, #l>)  : i32 {
      %c1_i32_0 = arith.constant 1 : i32
      %offsets, %mask = lane.window at[%c1_i32_0, %arg0] of [51, 179] : tensor<64x16xi32, #l1>
      %cst_1 = arith.constant dense<0> : tensor<64x16xi8, #l1>
      %7 = lane.load_at range(1, 99) seed 0 length 1 at %offsets if %mask else %cst_1 : tensor<64x16xi8, #l1> at tensor<64x16xi32, #l1>
      %8 = arith.uitofp %7 : tensor<64x16xi8, #l1> to tensor<64x16xf32, #l1>
      %9 = lane.dot %8, %2 plus %arg1 : tensor<64x16xf32, #l1>, tensor<16x8xf32, #l2> to tensor<64x8xf32, #l>
      scf.yield %9 : tensor<64x8xf32, #l>
    } {warp_specialize}
    lane.store %6 : tensor<64x8xf32, #l>
    return
  }
}
