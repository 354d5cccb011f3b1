// TVM's all-reduce with four groups of 8 in one warp: each takes its own first lane's result, and
// the shuffles name the whole warp, since a narrower mask trapped on an H100 (TVM 17307).
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]]>
#rows = #lane.layout<lane = [[0], [0], [0], [1], [2]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load range(1, 100) seed 1 : tensor<4x8xf32, #l>
    %sum = lane.reduce addf %x axis 1 allreduce : tensor<4x8xf32, #l>
    lane.store %sum : tensor<4xf32, #rows>
    return
  }
}
