// Warp specialisation for sm_90 does not know the branch of an early return.
// expect: triton compile-crash
// expect-signature: compile-crash in nvgpu-warp-specialization: Assertion `isa<>(defOp) || isa<>(defOp)' failed
// expect: * pass|refused
lane.program version 2 sm_90 warps 4 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %3 = lane.load range(1, 99) seed 2 : tensor<f32>
      lane.store %3 : tensor<f32>
    } {warp_specialize}
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    %1 = lane.scalar %0 : tensor<f32>
    %cst = arith.constant 1.000000e+00 : f32
    %2 = arith.cmpf ogt, %1, %cst : f32
    scf.if %2 {
      lane.store %0 : tensor<f32>
    } else {
    } {early_return}
    return
  }
}
