"""The values of a run, beside the ops that give them."""
