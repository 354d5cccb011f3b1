// An index of 64 bits, shifted by more than 32.
// expect: tvm compile-error
// expect-signature: compile-error in tirx.NarrowDataType: InternalError raised in right_shift: Check failed: (pb->value >= N && pb->value < result_ty.bits())
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_100 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<2xi64, #l>
    %cst = arith.constant dense<39> : tensor<2xi64, #l>
    %1 = arith.shrsi %0, %cst : tensor<2xi64, #l>
    lane.store %1 : tensor<2xi64, #l>
    return
  }
}
