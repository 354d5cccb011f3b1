// Warp specialisation for sm_90 does not know the region of a scan.
// expect: triton compile-crash
// expect-signature: compile-crash in nvgpu-warp-specialization: Other parent ops are not supported. UNREACHABLE executed
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]], warp = [[0], [0]]>
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.scan addf %0 axis 0 : tensor<2xf32, #l>
    lane.store %1 : tensor<2xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<f32>
      lane.store %2 : tensor<f32>
    } {warp_specialize}
    return
  }
}
