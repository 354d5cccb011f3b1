// A floor division of a floor division binds one variable to two values.
// expect: tilelang compile-error
// expect-signature: compile-error in CodeGenTileLangCUDA: InternalError raised in VisitExpr_: Check failed: (deep_equal_(it->second->value, op->value))
// expect: * pass|refused
#l = #lane.layout<register = [[32]], lane = [[1], [2], [4], [8], [16]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<64xi32, #l>
    %cst = arith.constant dense<2> : tensor<64xi32, #l>
    %1 = arith.maxsi %0, %cst : tensor<64xi32, #l>
    %cst_0 = arith.constant dense<1> : tensor<64xi32, #l>
    %2 = arith.addi %1, %cst_0 : tensor<64xi32, #l>
    %3 = lane.argument 1
    %4 = lane.splat %3 : tensor<64xi32, #l>
    %5 = arith.muli %1, %4 : tensor<64xi32, #l>
    %6 = arith.divsi %2, %5 : tensor<64xi32, #l>
    %7 = arith.divui %6, %cst : tensor<64xi32, #l>
    lane.store %7 : tensor<64xi32, #l>
    return
  }
}
