// Layout 6 of Triton's test_reduce_funky_layout, summed along each axis: exactly, then with rounding.
// expect: triton >=3.8 pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 4], [0, 2], [1, 0], [0, 0]], warp = [[4, 0], [8, 0], [16, 0], [128, 0], [512, 0]], block = [[2, 0], [32, 0], [64, 0], [256, 0]]>
#columns = #lane.layout<lane = [[1], [4], [2], [0], [0]], warp = [[0], [0], [0], [0], [0]], block = [[0], [0], [0], [0]]>
#rows = #lane.layout<lane = [[0], [0], [0], [1], [0]], warp = [[4], [8], [16], [128], [512]], block = [[2], [32], [64], [256]]>
lane.program version 1 sm_90 warps 32 ctas 16 {
  func.func @main() {
    %whole = lane.load range(-100, 100) seed 6 : tensor<1024x8xf32, #l>
    %whole_columns = lane.reduce addf %whole axis 0 : tensor<1024x8xf32, #l>
    lane.store %whole_columns : tensor<8xf32, #columns>
    %whole_rows = lane.reduce addf %whole axis 1 : tensor<1024x8xf32, #l>
    lane.store %whole_rows : tensor<1024xf32, #rows>
    %real = lane.load reals seed 6 : tensor<1024x8xf32, #l>
    %real_columns = lane.reduce addf %real axis 0 : tensor<1024x8xf32, #l>
    lane.store %real_columns : tensor<8xf32, #columns>
    %real_rows = lane.reduce addf %real axis 1 : tensor<1024x8xf32, #l>
    lane.store %real_rows : tensor<1024xf32, #rows>
    return
  }
}
