// A barrier in a loop is taken to order what lies before and after it, though the loop may run no trip.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.alloc : !lane.buffer<2xf32>
    lane.write %0 to %1 : tensor<2xf32, #l> to !lane.buffer<2xf32>
    %2 = lane.load range(-99, -1) seed 3 : tensor<i32>
    %3 = lane.scalar %2 : tensor<i32>
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    scf.for %arg0 = %c0_i32 to %3 step %c1_i32  : i32 {
      %5 = lane.load range(1, 99) seed 2 : tensor<f32>
      %6 = lane.alloc : !lane.buffer<f32>
      lane.write %5 to %6 : tensor<f32> to !lane.buffer<f32>
      %7 = lane.read %6 : !lane.buffer<f32> to tensor<f32>
      lane.store %7 : tensor<f32>
    }
    %4 = lane.read %1 : !lane.buffer<2xf32> to tensor<2xf32, #l1>
    lane.store %4 : tensor<2xf32, #l1>
    return
  }
}
