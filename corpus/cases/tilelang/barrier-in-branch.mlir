// A barrier in a branch is taken to order what lies before and after the branch.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<register = [[4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 grid [1, 2] {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<16x8xf32, #l>
    %1 = lane.alloc {interval = 16 : i32, padding = 2 : i32} : !lane.buffer<16x8xf32>
    lane.write %0 to %1 : tensor<16x8xf32, #l> to !lane.buffer<16x8xf32>
    %2 = lane.program_id axis 1
    %c0_i32 = arith.constant 0 : i32
    %3 = arith.cmpi sgt, %2, %c0_i32 : i32
    scf.if %3 {
      %5 = lane.load range(1, 99) seed 3 : tensor<1x8xi32, #l1>
      %6 = lane.gather %0 at %5 axis 0 : tensor<16x8xf32, #l> at tensor<1x8xi32, #l1> to tensor<1x8xf32, #l1>
      lane.store %6 : tensor<1x8xf32, #l1>
    } else {
    }
    %4 = lane.read %1 : !lane.buffer<16x8xf32> to tensor<16x8xf32, #l>
    lane.store %4 : tensor<16x8xf32, #l>
    return
  }
}
