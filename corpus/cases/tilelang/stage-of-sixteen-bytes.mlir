// A pipelined copy of a tile of 16 bytes loads its second stage at a misaligned address.
// expect: tilelang bad-access
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.argument 0
    %c3_i32 = arith.constant 3 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %0 to %c3_i32 step %c1_i32  : i32 {
      %c0_i32 = arith.constant 0 : i32
      %offsets, %mask = lane.window at[%arg0, %c0_i32] of [12, 32] : tensor<1x4xi32, #l>
      %cst = arith.constant dense<0.000000e+00> : tensor<1x4xf32, #l>
      %1 = lane.load_at range(1, 99) seed 0 length 68 at %offsets if %mask else %cst : tensor<1x4xf32, #l> at tensor<1x4xi32, #l>
      lane.store %1 : tensor<1x4xf32, #l>
    } {num_stages = 2 : i32}
    return
  }
}
