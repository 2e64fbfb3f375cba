// irkit-opt:
func.func @f() {
  // expected-error @+1 {{'tosa.variable_read' op 'none' has not been declared by 'tosa.variable'}}
  %r = tosa.variable_read @none : tensor<2xf32>
  return
}

// -----

tosa.variable @v : tensor<2xf32>
func.func @f() {
  // expected-error @+1 {{'tosa.variable_read' op require same shapes for 'output1' ('tensor<3xf32>') and the input tensor ('tensor<2xf32>')}}
  %r = tosa.variable_read @v : tensor<3xf32>
  return
}

// -----

tosa.variable @v : tensor<2xf32>
func.func @f(%c: tensor<i1>) {
  // expected-error @+1 {{'tosa.variable_write' op require same element type for 'input1' ('i1') and the input tensor ('f32')}}
  tosa.variable_write @v, %c : tensor<i1>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %s: !tosa.shape<1>) {
  // expected-error @+1 {{'tosa.reshape' op shape operand is not compile time resolvable}}
  %r = tosa.reshape %a, %s : (tensor<2xf32>, !tosa.shape<1>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %c: tensor<i1>) {
  // expected-error @+1 {{'tosa.cond_if' op require same shapes for 'then_graph' results ('tensor<2xf32>') and 'output_list' ('tensor<3xf32>')}}
  %r = tosa.cond_if %c : tensor<i1> -> tensor<3xf32> { tosa.yield %a : tensor<2xf32> } else { tosa.yield %a : tensor<2xf32> }
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %c: tensor<i1>) {
  // expected-error @+1 {{'tosa.cond_if' op require same number of values in 'then_graph' arguments (0) and 'input_list' (1)}}
  %r = tosa.cond_if %c (%x = %a) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> { tosa.yield %a : tensor<2xf32> } else { tosa.yield %a : tensor<2xf32> }
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %many: tensor<2xi1>) {
  // expected-error @+1 {{'tosa.cond_if' op 'condition' must be a size 1 tensor, got 'tensor<2xi1>'}}
  %r = tosa.cond_if %many : tensor<2xi1> -> tensor<2xf32> { tosa.yield %a : tensor<2xf32> } else { tosa.yield %a : tensor<2xf32> }
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %c: tensor<i1>) {
  // expected-error @+1 {{'tosa.cond_if' op region #1 ('else_graph') failed to verify constraint: region with 1 blocks}}
  %r = tosa.cond_if %c : tensor<i1> -> tensor<2xf32> { tosa.yield %a : tensor<2xf32> }
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{'tosa.while_loop' op 'cond_graph' result must be a size 1 tensor, got 'tensor<2xf32>'}}
  %r = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<2xf32> { tosa.yield %a : tensor<2xf32> } do { ^bb0(%y: tensor<2xf32>): tosa.yield %a : tensor<2xf32> }
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %c: tensor<i1>) {
  // expected-error @+1 {{'tosa.while_loop' op require same number of values in 'body_graph' arguments (0) and 'input_list' (1)}}
  %r = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<2xf32> { tosa.yield %c : tensor<i1> } do { tosa.yield %a : tensor<2xf32> }
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %c: tensor<i1>) {
  // expected-error @+1 {{'tosa.while_loop' op require same element type for 'body_graph' results ('i1') and 'input_list' ('f32')}}
  %r = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<2xf32> { tosa.yield %c : tensor<i1> } do { ^bb0(%y: tensor<2xf32>): tosa.yield %c : tensor<i1> }
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %c: tensor<i1>) {
  // expected-error @+1 {{'tosa.while_loop' op require same shapes for 'input_list' ('tensor<2xf32>') and 'output_list' ('tensor<3xf32>')}}
  %r = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<3xf32> { tosa.yield %c : tensor<i1> } do { ^bb0(%y: tensor<2xf32>): tosa.yield %a : tensor<2xf32> }
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{custom op 'tosa.maximum' invalid nan_mode value: MAYBE}}
  %r = tosa.maximum %a, %a {nan_mode = MAYBE} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{'tosa.clamp' op expected min_val <= max_val, got min_val=2.000000e+00 : f32, max_val=1.000000e+00 : f32}}
  %r = tosa.clamp %a {min_val = 2.0 : f32, max_val = 1.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'tosa.const' op expected same attr/result element types}}
  %r = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'tosa.const' op failed to verify that all of {values, output} have same shape}}
  %r = "tosa.const"() <{values = dense<1.0> : tensor<3xf32>}> : () -> tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'tosa.const_shape' op expect number of elements in attribute values (3) to be equal to the rank (2) for the result shape type}}
  %r = tosa.const_shape {values = dense<1> : tensor<3xindex>} : () -> !tosa.shape<2>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'tosa.concat_shape' op requires output shape rank to be equal to the sum of the input shape ranks (0), got 1}}
  %r = tosa.concat_shape : () -> !tosa.shape<1>
  return
}
