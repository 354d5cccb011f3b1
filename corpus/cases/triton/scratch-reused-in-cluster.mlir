// A buffer takes the place of a reduction's scratch while another CTA still reads that.
// expect: triton <3.8 refused
// expect: triton <3.9 race
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[1]]>
lane.program version 2 sm_90 warps 1 ctas 2 grid [2] attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<2xf32, #l>
    %2 = lane.alloc {indexed} : !lane.buffer<f32>
    lane.write %1 to %2 : tensor<f32> to !lane.buffer<f32>
    return
  }
}
