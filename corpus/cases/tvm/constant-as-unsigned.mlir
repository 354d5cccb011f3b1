// A true that the simplifier can foresee is -1, which the sum takes as an unsigned byte.
// expect: tvm <0.27 compile-error
// expect-signature: compile-error in tirx.StmtSimplify: InternalError raised in MakeConstScalar: cannot make uint from negative value -N
// expect: tvm compile-error
// expect-signature: compile-error in s_tir.StmtSimplify: InternalError raised in MakeConstScalar: Check failed: (value >= N)
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %1 = arith.cmpf ueq, %0, %0 : tensor<2xf32, #l>
    %2 = lane.reduce addi %1 axis 0 : tensor<2xi1, #l>
    lane.store %2 : tensor<i1>
    return
  }
}
