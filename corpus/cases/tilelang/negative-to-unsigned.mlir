// The simplifier folds an operand to -1, and cannot cast that to uint32.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.Simplify: InternalError raised in MakeConstScalar: cannot make uint from negative value -N
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_80 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<1xi32, #l>
    %cst = arith.constant dense<-1> : tensor<1xi32, #l>
    %1 = arith.addi %0, %cst : tensor<1xi32, #l>
    %2 = lane.load range(-3, 3) seed 2 : tensor<1xi32, #l>
    %3 = arith.shrui %1, %2 : tensor<1xi32, #l>
    lane.store %3 : tensor<1xi32, #l>
    return
  }
}
