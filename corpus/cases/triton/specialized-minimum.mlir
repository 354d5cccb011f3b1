// Warp specialisation leaves an op of a loop with no partition.
// expect: triton <3.7 compile-error
// expect-signature: compile-error in tritongpu-automatic-warp-specialization: Failures have been detected while processing an MLIR pass pipeline
// expect: triton <3.8 pass
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `detail::isPresent(Val) && "dyn_cast on a non-existent value"' failed
// expect: * pass|refused
lane.program version 2 sm_100 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<f32>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<f32>)  : i32 {
      %2 = arith.minimumf %arg1, %0 : tensor<f32>
      scf.yield %2 : tensor<f32>
    } {warp_specialize}
    lane.store %1 : tensor<f32>
    return
  }
}
