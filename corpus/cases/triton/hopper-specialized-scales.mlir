// Warp specialisation for sm_90 cannot partition the ops that a scaled product becomes.
// expect: triton <3.8 pass
// expect: triton compile-crash
// expect-signature: compile-crash in nvgpu-warp-specialization: Unexpected op UNREACHABLE executed
// expect: * pass|refused
#l = #lane.layout<register = [[16, 0], [32, 0], [64, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l1 = #lane.layout<register = [[4, 0], [8, 0], [16, 0], [32, 0], [64, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[1, 0], [2, 0]]>
#l2 = #lane.layout<register = [[16, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]], warp = [[4, 0], [8, 0]]>
#l3 = #lane.layout<register = [[64, 0]], lane = [[0, 1], [1, 0], [2, 0], [4, 0], [8, 0]], warp = [[16, 0], [32, 0]]>
#l4 = #lane.layout<lane = [[0, 1], [1, 0], [2, 0], [4, 0], [0, 0]], warp = [[0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<128x8xf32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<128x32xi8, #l1>
    %2 = lane.load range(1, 99) seed 3 : tensor<32x8xi8, #l2>
    %3 = lane.load values dense<"0x7D7E7F7F7E7E7D7E7F7F7E7F7F7E7F7D7D7D7D7E7D7F7F7D7F7F7E7D7F7D7D7D7F7F7D7F7E7F7E7E7F7F7E7E7D7F7E7F7F7D7E7E7D7F7D7F7D7E7D7D7E7F7D7F7F7F7E7D7E7D7E7D7D7F7F7D7D7E7D7D7E7F7F7F7D7D7D7F7D7D7D7F7F7E7D7E7F7F7E7D7F7E7E7D7F7F7F7E7E7D7D7D7D7E7F7E7E7D7E7E7D7D7E7F7D7D7F7D7D7D7F7F7F7E7D7F7D7F7D7F7D7D7D7D7E7D7F7E7F7D7D7D7E7E7D7D7D7D7E7F7E7E7D7D7E7D7F7D7E7E7F7F7F7D7E7D7F7E7F7F7D7F7F7F7E7E7D7D7D7F7D7D7D7D7F7D7E7E7D7D7E7D7E7D7D7F7D7D7D7E7E7D7D7F7F7F7D7F7D7E7D7F7F7D7D7F7F7F7F7D7F7F7F7F7D7E7D7D7D7F7E7F7F7F7E7D7E7D7F7D7D7D7F7D7F7E"> : tensor<128x2xi8> : tensor<128x2xi8, #l3>
    %4 = lane.load values dense<[[126, 125], [127, 125], [127, 125], [127, 127], [125, 127], [125, 125], [126, 126], [126, 125]]> : tensor<8x2xi8> : tensor<8x2xi8, #l4>
    %5 = lane.dot %1 as e2m1, %2 as e2m1 plus %0 scaled %3, %4 : tensor<128x32xi8, #l1>, tensor<32x8xi8, #l2> to tensor<128x8xf32, #l> scaled tensor<128x2xi8, #l3>, tensor<8x2xi8, #l4>
    lane.store %5 : tensor<128x8xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %6 = lane.load range(1, 99) seed 4 : tensor<f32>
      lane.store %6 : tensor<f32>
    } {warp_specialize}
    return
  }
}
