// RUN: lanesmith-opt --lane-verify-case --split-input-file --verify-diagnostics "%s"

#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{needs combiners that fit}}
    %0 = lane.scan addf %a axis 0 : tensor<2x2xi8, #l>
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{needs combiners that fit}}
    %0 = lane.scan affine %a axis 0 : tensor<2x2xi8, #l>
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{needs an axis below the rank 2}}
    %0 = lane.scan addi %a axis 2 : tensor<2x2xi8, #l>
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{needs an axis below the rank 2}}
    %0 = lane.sort %a axis 2 : tensor<2x2xi8, #l>
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{needs an axis below the rank 2}}
    %0 = lane.flip %a axis 2 : tensor<2x2xi8, #l>
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{names each dimension once}}
    %0 = lane.transpose %a order [1, 1] : tensor<2x2xi8, #l>
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{needs a result of type}}
    %0 = "lane.transpose"(%a) <{order = array<i32: 1, 0>}> : (tensor<2x2xi8, #l>) -> tensor<2x2xi8, #l>
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{needs a tensor of rank 1 or more}}
    %0 = lane.splat %i : tensor<i32>
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{in i32, from 2 to 16}}
    scf.for %k = %i to %i step %i : i32 {} {loop_unroll_factor = 17 : i32}
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{needs no value for 'flatten'}}
    scf.for %k = %i to %i step %i : i32 {} {flatten = false}
    return
  }
  func.func @main() {
    return
  }
}

// -----
#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%a: tensor<2x2xi8, #l>) {
    %i = arith.constant 1 : i32
    // expected-error @+1 {{must compare its bounds as signed}}
    scf.for unsigned %k = %i to %i step %i : i32 {}
    return
  }
  func.func @main() {
    return
  }
}
