// A tensor map that a specialised loop makes is rewritten while a load uses it.
// expect: triton <3.7 race
// expect: triton <3.9 pass
// expect: triton race
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 0]], warp = [[0, 0], [0, 0]]>
#l2 = #lane.layout<register = [[4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[1, 0], [2, 0]]>
lane.program version 2 sm_100 warps 4 ctas 1 grid [1, 1, 2] attributes {clc, route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 1 : tensor<1x32xf64, #l>
      %1 = lane.load range(1, 99) seed 2 : tensor<1x16xf64, #l1>
      %c0_i32_0 = arith.constant 0 : i32
      %c0_i32_1 = arith.constant 0 : i32
      %offsets, %mask = lane.window at[%c0_i32_0, %c0_i32_1] of [26, 496] {in_place} : tensor<16x32xi32, #l2>
      %cst = arith.constant dense<0.000000e+00> : tensor<16x32xf64, #l2>
      %2 = lane.load_at range(1, 99) seed 0 length 7472 at %offsets if %mask else %cst : tensor<16x32xf64, #l2> at tensor<16x32xi32, #l2>
      %3 = lane.dot %1, %2 plus %0 : tensor<1x16xf64, #l1>, tensor<16x32xf64, #l2> to tensor<1x32xf64, #l>
      lane.store %3 : tensor<1x32xf64, #l>
    } {disable_licm, warp_specialize}
    return
  }
}
