// An unsigned comparison of two constants.
// expect: tvm <0.27 compile-error
// expect-signature: compile-error in tirx.StmtSimplify: InternalError raised in TryConstFold: Check failed: (!((pa && pa->ty.as_or_throw<>().MatchesCode(DLDataTypeCode::kDLUInt) && pa->value == NU) && (pb && pb->ty.as_or_throw<>().MatchesCode(DLDataTypeCod
// expect: tvm compile-error
// expect-signature: compile-error in s_tir.StmtSimplify: InternalError raised in TryConstFold: Check failed: (!((pa && pa->ty.as_or_throw<>().MatchesCode(DLDataTypeCode::kDLUInt) && pa->value == NU) && (pb && pb->ty.as_or_throw<>().MatchesCode(DLDataTypeCod
// expect: * pass|refused
lane.program version 1 sm_80 warps 1 ctas 1 {
  func.func @main() {
    %cst = arith.constant dense<1> : tensor<i64>
    %cst_0 = arith.constant dense<0> : tensor<i64>
    %0 = arith.cmpi ugt, %cst, %cst_0 : tensor<i64>
    %1 = arith.select %0, %cst, %cst_0 : tensor<i1>, tensor<i64>
    lane.store %1 : tensor<i64>
    return
  }
}
