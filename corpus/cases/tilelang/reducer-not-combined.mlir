// A reducer's partial sums stay apart.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [1], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[0, 1], [1, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_80 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.load range(1, 99) seed 3 : tensor<2x2xf32, #l1>
    %2 = lane.reduce addf %1 axis 1 : tensor<2x2xf32, #l1>
    %3 = arith.subf %0, %2 : tensor<2xf32, #l>
    %4 = lane.reduce addf %3 axis 0 allreduce : tensor<2xf32, #l>
    lane.store %4 : tensor<f32>
    return
  }
}
