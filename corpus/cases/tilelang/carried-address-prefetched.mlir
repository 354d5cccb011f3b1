// A pipeline loads ahead from an address that the previous trip has yet to compute.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_80 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<1xi32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<1xi32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<1xi32, #l>
      %3 = lane.load_at range(1, 99) seed 0 length 88 at %arg1 : tensor<1xf32, #l> at tensor<1xi32, #l>
      lane.store %3 : tensor<1xf32, #l>
      scf.yield %2 : tensor<1xi32, #l>
    } {num_stages = 3 : i32}
    return
  }
}
