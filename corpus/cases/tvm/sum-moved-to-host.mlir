// Two kernels add the same two constants of bf16.
// expect: tvm compile-error
// expect-signature: compile-error in tirx.LowerTVMBuiltin: InternalError raised in APIType: Check failed: t.code() == DLDataTypeCode::kDLFloat (N vs. N)
// expect: * pass|refused
lane.program version 1 sm_100 warps 1 ctas 1 {
  func.func @main() {
    %cst = arith.constant dense<-4.000000e+00> : tensor<bf16>
    %cst_0 = arith.constant dense<-3.000000e+00> : tensor<bf16>
    %0 = arith.addf %cst, %cst_0 : tensor<bf16>
    %1 = lane.load range(1, 99) seed 2 : tensor<bf16>
    %2 = arith.addf %0, %1 : tensor<bf16>
    lane.store %2 : tensor<bf16>
    %3 = arith.subf %0, %1 : tensor<bf16>
    lane.store %3 : tensor<bf16>
    return
  }
}
