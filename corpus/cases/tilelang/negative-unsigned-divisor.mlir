// A negative number that is cast to unsigned is still bounded below zero.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LegalizeNegativeIndex: InternalError raised in AssumeNoZeroDivisor: Check failed: divisor.max_value >= N (-N vs. N)
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[1, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l2 = #lane.layout<lane = [[1, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<2xi32, #l>
    %cst = arith.constant dense<2> : tensor<2xi32, #l>
    %1 = arith.subi %0, %cst : tensor<2xi32, #l>
    %2 = lane.load range(1, 99) seed 2 : tensor<2xi32, #l>
    %3 = arith.remui %2, %1 : tensor<2xi32, #l>
    %4 = lane.broadcast %3 axis 1 : tensor<2x1xi32, #l1>
    %5 = lane.broadcast %4 axis 2 : tensor<2x1x1xi32, #l2>
    %6 = lane.load_at range(1, 99) seed 0 length 77 at %5 : tensor<2x1x1xf32, #l2> at tensor<2x1x1xi32, #l2>
    lane.store %6 : tensor<2x1x1xf32, #l2>
    return
  }
}
