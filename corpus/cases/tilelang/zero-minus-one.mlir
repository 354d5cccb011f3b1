// An unsigned difference of constants is not folded if it wraps.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LayoutInference: InternalError raised in TryConstFold: Check failed: (!((pa && pa->dtype.is_uint() && pa->value == NU) && (pb && pb->dtype.is_uint() && pb->value > NU)))
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_80 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.iota axis 0 : tensor<2xi32, #l>
    %1 = lane.load range(-99, -1) seed 2 : tensor<2xi32, #l>
    %2 = arith.remsi %0, %1 : tensor<2xi32, #l>
    %cst = arith.constant dense<1> : tensor<2xi32, #l>
    %3 = arith.subi %2, %cst : tensor<2xi32, #l>
    %4 = lane.broadcast %3 axis 0 : tensor<1x2xi32, #l1>
    %5 = lane.load range(1, 99) seed 3 : tensor<1x2xi32, #l1>
    %6 = arith.addi %5, %4 : tensor<1x2xi32, #l1>
    %7 = lane.load_at range(1, 99) seed 0 length 87 at %6 : tensor<1x2xf32, #l1> at tensor<1x2xi32, #l1>
    lane.store %7 : tensor<1x2xf32, #l1>
    return
  }
}
