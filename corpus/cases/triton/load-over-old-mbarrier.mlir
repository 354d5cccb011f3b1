// A bulk load writes the bytes of an earlier mbarrier, with no proxy fence after its mbarrier.inval.
// expect: triton <3.9 race
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[4, 0], [8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]]>
#l1 = #lane.layout<register = [[0, 32], [1, 0], [2, 0], [4, 0], [8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0 = lane.load range(1, 99) seed 3 : tensor<64x8xf32, #l>
    %c0_i32_0 = arith.constant 0 : i32
    %offsets, %mask = lane.window at[%c0_i32, %c0_i32_0] of [143, 28] : tensor<64x64xi32, #l1>
    %cst = arith.constant dense<0.000000e+00> : tensor<64x64xf16, #l1>
    %1 = lane.load_at range(1, 99) seed 0 length 2044 at %offsets if %mask else %cst : tensor<64x64xf16, #l1> at tensor<64x64xi32, #l1>
    lane.store %1 : tensor<64x64xf16, #l1>
    %2 = lane.load range(1, 99) seed 1 : tensor<64x64xf16, #l1>
    %c0_i32_1 = arith.constant 0 : i32
    %offsets_2, %mask_3 = lane.window at[%c0_i32_1, %c0_i32] of [36, 112] : tensor<64x8xi32, #l>
    %cst_4 = arith.constant dense<0.000000e+00> : tensor<64x8xf16, #l>
    %3 = lane.load_at range(1, 99) seed 0 length 3928 at %offsets_2 if %mask_3 else %cst_4 : tensor<64x8xf16, #l> at tensor<64x8xi32, #l>
    %4 = lane.dot %2, %3 plus %0 : tensor<64x64xf16, #l1>, tensor<64x8xf16, #l> to tensor<64x8xf32, #l>
    lane.store %4 : tensor<64x8xf32, #l>
    return
  }
}
