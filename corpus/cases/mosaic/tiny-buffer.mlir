// A shared buffer of two numbers, under Warpgroup semantics.
// expect: mosaic <0.11 compile-error
// expect-signature: compile-error in lower_mgpu_dialect: ZeroDivisionError raised in plan_tiled_transfer: integer modulo by zero
// expect: mosaic <0.12.1 compile-error|pass
// expect: mosaic pass
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
    %1 = lane.convert %0 : tensor<2xf32, #l> to #l1
    lane.store %1 : tensor<2xf32, #l1>
    return
  }
}
