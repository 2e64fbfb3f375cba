// How far the first candidate is behind the best one. Only the first %n lanes hold candidates.
func.func @main(%scores: vector<4xf32>, %n: index) -> f32 {
  %weight = arith.constant dense<0.5> : vector<4xf32>
  %weighted = arith.mulf %scores, %weight : vector<4xf32>
  %in_use = vector.create_mask %n : vector<4xi1>
  %best = vector.mask %in_use { vector.reduction <maximumf>, %weighted : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %first = vector.extract %weighted[0] : f32 from vector<4xf32>
  %behind = arith.subf %best, %first : f32
  return %behind : f32
}
