// irkit-opt:

func.func @never() {
  %0 = ub.poison : vector<4xf32>
  %1 = ub.poison {tag} : i1
  ub.unreachable
}
