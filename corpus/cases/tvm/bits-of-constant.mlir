// The bits of a constant.
// expect: tvm compile-error
// expect-signature: compile-error in NVRTC: NVRTC rejects TVM's CUDA: expression must be an lvalue or a function designator
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %cst = arith.constant dense<1.000000e+00> : tensor<f32>
    %0 = arith.bitcast %cst : tensor<f32> to tensor<i32>
    lane.store %0 : tensor<i32>
    return
  }
}
