// Proton's circular buffer when it is full: each warp makes six records and keeps the last four,
// while a reduction uses the shared memory beside them.
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>
lane.program version 1 sm_90 warps 2 ctas 1 records 4 {
  func.func @main() {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %trips = arith.constant 2 : i32
    lane.record begin "all"
    %x = lane.load bits seed 1 : tensor<64xi32, #l>
    scf.for %i = %zero to %trips step %one : i32 {
      lane.record begin "sum"
      %sum = lane.reduce addi %x axis 0 : tensor<64xi32, #l>
      lane.store %sum : tensor<i32>
      lane.record end "sum"
    }
    lane.record end "all"
    return
  }
}
