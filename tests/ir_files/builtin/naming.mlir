// irkit-opt:

func.func @names(%n: i32) {
  %one = arith.constant 1 : i32
  %again = arith.constant 1 : i32
  %minus = arith.constant -1 : index
  %pair:2, %third = "user.op"() ({
  ^entry(%a: i1):
    %inner = arith.constant 1 : i32
    "user.br"()[^next, ^next] : () -> ()
  ^next(%b: i1):
    %plain = "user.op"() : () -> i1
  }, {
    %sibling = "user.op"() : () -> i1
  }) : () -> (i1, i1, i1)
  %s, %c = arith.addui_extended %n, %again : i32, i1
  "user.use"(%pair#1, %third, %c) : (i1, i1, i1) -> ()
  return
}
// expect:
func.func @names(%arg0: i32) {
  %c1_i32 = arith.constant 1 : i32
  %c1_i32_0 = arith.constant 1 : i32
  %c-1 = arith.constant -1 : index
  %0:3 = "user.op"() ({
  ^bb0(%arg1: i1):
    %c1_i32_1 = arith.constant 1 : i32
    "user.br"()[^bb1, ^bb1] : () -> ()
  ^bb1(%1: i1):  // 2 preds: ^bb0, ^bb0
    %2 = "user.op"() : () -> i1
  }, {
    %1 = "user.op"() : () -> i1
  }) : () -> (i1, i1, i1)
  %sum, %overflow = arith.addui_extended %arg0, %c1_i32_0 : i32, i1
  "user.use"(%0#1, %0#2, %overflow) : (i1, i1, i1) -> ()
  return
}
