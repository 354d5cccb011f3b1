// A factor in a specialised loop joins two loads.
// expect: triton <3.8 pass
// expect: triton compile-crash
// expect-signature: compile-crash in nvgpu-warp-specialization: Assertion `it != channelsGroupedByConsumers.end()' failed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[4, 0], [8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[1, 0], [2, 0]]>
#l2 = #lane.layout<lane = [[0], [0], [0], [1], [2]], warp = [[4], [8]]>
#l3 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l4 = #lane.layout<register = [[8, 0, 0]], lane = [[0, 0, 1], [0, 1, 0], [0, 2, 0], [0, 4, 0], [1, 0, 0]], warp = [[2, 0, 0], [4, 0, 0]]>
#l5 = #lane.layout<register = [[16, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64x8xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<64x8xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<64x32xf32, #l1>
      %3 = lane.splat %arg0 : tensor<16xi32, #l2>
      %4 = lane.broadcast %3 axis 1 : tensor<16x8xi32, #l3>
      %5 = lane.load range(1, 99) seed 7 : tensor<16x8xi32, #l3>
      %6 = arith.addi %5, %4 : tensor<16x8xi32, #l3>
      %7 = lane.load_at range(1, 99) seed 0 length 99 at %6 : tensor<16x8xf32, #l3> at tensor<16x8xi32, #l3>
      %8 = lane.load range(1, 99) seed 3 : tensor<16x8xf32, #l3>
      %9 = lane.join %7, %8 : tensor<16x8xf32, #l3> to tensor<16x8x2xf32, #l4>
      %10 = lane.reshape %9 : tensor<16x8x2xf32, #l4> to tensor<32x8xf32, #l5>
      %11 = lane.dot %2, %10 plus %0 : tensor<64x32xf32, #l1>, tensor<32x8xf32, #l5> to tensor<64x8xf32, #l>
      scf.yield %11 : tensor<64x8xf32, #l>
    } {warp_specialize}
    lane.store %1 : tensor<64x8xf32, #l>
    return
  }
}
