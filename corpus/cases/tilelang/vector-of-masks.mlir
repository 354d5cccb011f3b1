// A copy of eight booleans is vectorised to a type that CUDA lacks.
// expect: tilelang compile-error
// expect-signature: compile-error in CodeGenTileLangCUDA: InternalError raised in PrintType: Cannot convert type boolxN to CUDA type
// expect: * pass|refused
#l = #lane.layout<register = [[32], [64], [128]], lane = [[1], [2], [4], [8], [16]]>
#l1 = #lane.layout<register = [[0, 32], [0, 64], [0, 128]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<256xi1, #l>
    %1 = lane.broadcast %0 axis 0 : tensor<1x256xi1, #l1>
    lane.store %1 : tensor<1x256xi1, #l1>
    return
  }
}
