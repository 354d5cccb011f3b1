// A sum across warps inside a profiling scope, and a loop with one of its own.
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>
lane.program version 1 sm_90 warps 2 ctas 1 attributes {route = "gluon"} {
  func.func @main() {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c3 = arith.constant 3 : i32
    lane.record begin "all"
    %x = lane.load range(1, 9) seed 1 : tensor<64xi32, #l>
    scf.for %i = %c0 to %c3 step %c1 : i32 {
      lane.record begin "it's a sum"
      %sum = lane.reduce addi %x axis 0 : tensor<64xi32, #l>
      lane.record end "it's a sum"
      lane.store %sum : tensor<i32>
    }
    lane.record end "all"
    return
  }
}
