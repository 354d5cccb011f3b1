// tl.clamp of f64, with bounds that mirror each other.
// expect: triton <3.7 pass
// expect: triton compile-error
// expect-signature: compile-error in mlir-to-llvmir: could not find LLVM intrinsic: "llvm.nvvm.fmin.xorsign.abs"
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<f64>
    %cst = arith.constant dense<0.000000e+00> : tensor<f64>
    %1 = arith.subf %cst, %0 : tensor<f64>
    %2 = lane.clampf %0 to [%1, %0] : tensor<f64>
    lane.store %2 : tensor<f64>
    return
  }
}
