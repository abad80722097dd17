"""What users call: Tensor, the ops, and the checks on their arguments."""
