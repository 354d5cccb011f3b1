// A sum of more elements than threads, and no multiple of them, does not compile.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: InternalError raised in tvm_ffi.core.Function.__call__: Layout Layout() has errors: ("The iterations do not traverse full iter space", "Index mapping does not form a bijective transform.")
// expect: * pass|refused
#l = #lane.layout<register = [[8], [16], [32], [64], [128], [256]], lane = [[0], [0], [0], [0], [0]], warp = [[1], [2], [4]]>
lane.program version 2 sm_90 warps 8 ctas 1 ragged [384] {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<512xf32, #l>
    %1 = lane.reduce addf %0 axis 0 : tensor<512xf32, #l>
    lane.store %1 : tensor<f32>
    return
  }
}
