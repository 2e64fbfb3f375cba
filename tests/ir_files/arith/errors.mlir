// irkit-opt:

// expected-error @below {{'arith.constant' op value must be an integer, float, or elements attribute}}
%0 = arith.constant "a"

// -----

// expected-error @below {{custom op 'arith.constant' invalid kind of attribute specified}}
%0 = arith.constant [1]

// -----

// expected-error @below {{'arith.constant' op intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
%0 = arith.constant dense<[1,2]> : vector<[2]xi8>

// -----

// expected-error @below {{'arith.constant' op failed to verify that all of {value, result} have same type}}
%0 = "arith.constant"() <{value = 1}> : () -> i32

// -----

// expected-error @below {{invalid properties {value} for op arith.constant: Invalid attribute `value` in property conversion: unit}}
%0 = "arith.constant"() <{value = unit}> : () -> i32

// -----

func.func @f(%i: i32) {
  // expected-error @below {{custom op 'arith.cmpi' expected string or keyword containing one of the following enum values for attribute 'predicate' [eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge]}}
  %0 = arith.cmpi foo, %i, %i : i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'arith.cmpi' 'lhs' must be signless-integer-like, but got 'f32'}}
  %0 = arith.cmpi eq, %x, %x : f32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{invalid properties {predicate = 10 : i64} for op arith.cmpi: Invalid attribute `predicate` in property conversion: 10 : i64}}
  %0 = "arith.cmpi"(%i, %i) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{invalid properties {predicate = 16 : i64} for op arith.cmpf: Invalid attribute `predicate` in property conversion: 16 : i64}}
  %0 = "arith.cmpf"(%x, %x) <{predicate = 16}> : (f32, f32) -> i1
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.cmpi' op failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "arith.cmpi"(%i, %i) <{predicate = 1}> : (i32, i32) -> vector<2xi1>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.extsi' op operand type 'i32' and result type 'i8' are cast incompatible}}
  %0 = arith.extsi %i : i32 to i8
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.trunci' op operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.trunci %i : i32 to i64
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'arith.extf' op operand type 'f32' and result type 'f16' are cast incompatible}}
  %0 = arith.extf %x : f32 to f16
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'arith.truncf' op operand type 'f32' and result type 'f32' are cast incompatible}}
  %0 = arith.truncf %x : f32 to f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{expected ':'}}
  %0 = arith.truncf %x foo : f32 to f16
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'arith.scaling_extf' op operand types 'f32', 'f32' and result type 'f16' are cast incompatible}}
  %0 = arith.scaling_extf %x, %x : f32, f32 to f16
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'arith.scaling_truncf' op operand types 'f32', 'f32' and result type 'f64' are cast incompatible}}
  %0 = arith.scaling_truncf %x, %x : f32, f32 to f64
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'arith.bitcast' op operand type 'f32' and result type 'i64' are cast incompatible}}
  %0 = arith.bitcast %x : f32 to i64
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.index_cast' op operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.index_cast %i : i32 to i64
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{'arith.index_cast' op failed to verify that input and output have the same tensor dimensions}}
  %0 = arith.index_cast %t : tensor<4xi32> to tensor<?xindex>
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{'arith.index_cast' op operand type 'tensor<4xi32>' and result type 'tensor<4xindex, 1 : i64>' are cast incompatible}}
  %0 = arith.index_cast %t : tensor<4xi32> to tensor<4xindex, 1>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.select' op operand #0 must be bool-like, but got 'i32'}}
  %0 = arith.select %i, %i, %i : i32, i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.addui_extended' op if a result is non-scalar, then at least one operand must be non-scalar}}
  %0:2 = arith.addui_extended %i, %i : i32, vector<2xi1>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{successors in non-terminator}}
  "arith.addi"(%i, %i)[^a] : (i32, i32) -> i32
^a:
  return
}
