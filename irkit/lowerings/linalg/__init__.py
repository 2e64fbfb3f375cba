"""From StableHLO and CHLO to loop nests on tensors."""
