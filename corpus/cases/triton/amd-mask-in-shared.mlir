// A conversion of an i1 goes through a shared buffer, which cannot hold one.
// expect: triton <3.8 compile-crash
// expect-signature: compile-crash in convert-triton-amdgpu-to-llvm: LLVM ERROR: Unsupported DotScaleOp found when converting TritonGPU to LLVM.
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in convert-triton-amdgpu-to-llvm: Assertion `inputVals.size() % N == N' failed
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-reduce-data-duplication: Assertion `succeeded( ConcreteT::verifyInvariants(getDefaultDiagnosticEmitFn(ctx), args...))' failed
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0], [2, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[0, 32]]>
#l1 = #lane.layout<register = [[2, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[1, 0]]>
#l2 = #lane.layout<register = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], warp = [[0, 32]]>
#l3 = #lane.layout<lane = [[0, 1], [1, 0], [2, 0], [0, 0], [0, 0]], warp = [[0, 0]]>
#l4 = #lane.layout<register = [[32, 0]], lane = [[0, 1], [1, 0], [2, 0], [4, 0], [8, 0]], warp = [[16, 0]]>
lane.program version 2 gfx942 warps 2 ctas 1 attributes {num_stages = 1 : i32, route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4x64xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %1 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0) -> (tensor<4x64xf32, #l>)  : i32 {
      %2 = lane.load range(1, 99) seed 2 : tensor<4x32xi8, #l1>
      %c0_i32_0 = arith.constant 0 : i32
      %offsets, %mask = lane.window at[%arg0, %c0_i32_0] of [128, 80] : tensor<64x64xi32, #l2>
      %3 = lane.load_at codes(60, 2) seed 880 length 5184 at %offsets : tensor<64x64xi8, #l2> at tensor<64x64xi32, #l2>
      %4 = lane.load values dense<[[127, 127], [127, 127], [125, 127], [127, 127]]> : tensor<4x2xi8> : tensor<4x2xi8, #l3>
      %5 = lane.load range(125, 127) seed 127 : tensor<64x2xi8, #l4>
      %6 = lane.dot %2 as e2m1, %3 as e5m2 plus %arg1 scaled %4, %5 : tensor<4x32xi8, #l1>, tensor<64x64xi8, #l2> to tensor<4x64xf32, #l> scaled tensor<4x2xi8, #l3>, tensor<64x2xi8, #l4>
      scf.yield %6 : tensor<4x64xf32, #l>
    }
    lane.store %1 : tensor<4x64xf32, #l>
    return
  }
}
