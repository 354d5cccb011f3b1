// Warp specialisation for sm_90 takes every call to be inlined.
// expect: triton compile-crash
// expect-signature: compile-crash in nvgpu-warp-specialization: Should not have any call operands in the IR after inlining. UNREACHABLE executed
// expect: * pass|refused
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func private @f2() {
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    lane.store %0 : tensor<f32>
    return
  }
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      func.call @f2() : () -> ()
    } {warp_specialize}
    return
  }
}
