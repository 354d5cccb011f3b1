// The bits of an index of 64 bits.
// expect: tvm <0.27 compile-error
// expect-signature: compile-error in CodeGenCUDA: InternalError raised in VisitExpr_: Check failed: target_dtype.lanes() * target_dtype.bits() == source_dtype.lanes() * source_dtype.bits() (N vs. N)
// expect: tvm compile-error
// expect-signature: compile-error in CodeGenCUDA: InternalError raised in Dispatch_: Check failed: target_dtype.lanes() * target_dtype.bits() == source_dtype.lanes() * source_dtype.bits() (N vs. N)
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<1xi64, #l>
    %1 = arith.bitcast %0 : tensor<1xi64, #l> to tensor<1xf64, #l>
    lane.store %1 : tensor<1xf64, #l>
    return
  }
}
