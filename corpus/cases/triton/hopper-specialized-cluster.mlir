// Warp specialisation for sm_90 asserts that there is one CTA.
// expect: triton <3.8 refused
// expect: triton compile-crash
// expect-signature: compile-crash in nvgpu-warp-specialization: Assertion `numCTAs == N && "remote CTA is not supported yet"' failed
// expect: * pass|refused
lane.program version 2 sm_90 warps 4 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 2 : tensor<f32>
      lane.store %0 : tensor<f32>
    } {warp_specialize}
    return
  }
}
