// Each CTA's part of a descriptor's box has rows of under 16 bytes.
// expect: triton <3.8 refused
// expect: triton bad-access
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 0], [0, 0], [0, 0]], block = [[0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1x4xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c0_i32_0 = arith.constant 0 : i32
    %offsets, %mask = lane.window at[%c0_i32_0, %c0_i32] of [16, 16] : tensor<1x4xi32, #l>
    lane.store_at %0 to range(-91, -91) seed 0 length 4 at %offsets if %mask : tensor<1x4xf32, #l> at tensor<1x4xi32, #l>
    return
  }
}
